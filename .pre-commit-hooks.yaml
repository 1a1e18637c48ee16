# `language: node` would install the clone globally, and npm then leaves out the tools that build it.
- id: bartizan
  name: Bartizan, text files
  description: Finds prompt injection in the text files that changed.
  language: script
  entry: action/bartizan.js scan
  args: [--]
  types: [text]
  require_serial: true

- id: bartizan-documents
  name: Bartizan, documents
  description: Finds prompt injection in the PDF and office files that changed.
  language: script
  entry: action/bartizan.js scan
  args: [--]
  types: [binary]
  files: (?i)\.(pdf|do[ct][xm]?|xls[xm]|ppt[xm]|od[tsp]|epub|eml|mbox)$
  require_serial: true

- id: bartizan-audit
  name: Bartizan, MCP settings and skills
  description: Checks the project's MCP servers and skills, and starts no server.
  language: script
  entry: action/bartizan.js audit --scope project --no-start
  files: ^(\.mcp\.json|\.(cursor|vscode)/mcp\.json|\.(gemini/settings\.json|codex/config\.toml|devin/mcp_config\.json))$|^\.(claude|agents|codex|cursor|devin|gemini|github|windsurf)/skills/
  pass_filenames: false
