export const CLIENT_IDS = [
  "claude-desktop",
  "claude-code",
  "cursor",
  "vscode",
  "windsurf",
  "devin",
  "codex",
  "gemini",
] as const;
export type ClientId = (typeof CLIENT_IDS)[number];

/** How one client reads a server's entry. */
export interface Client {
  readonly id: ClientId | "other";
  readonly title: string;
  /** What it substitutes: `${NAME}` in `braces`; also `$NAME` in `shell`; `${env:NAME}` and more in `editor`. */
  readonly variables: "none" | "braces" | "shell" | "editor";
  /** Whether a server gets the client's whole environment, or only a few basic variables. */
  readonly passesEnvironment: boolean;
  readonly urlKey: "url" | "serverUrl" | "httpUrl";
  readonly headersKey: "headers" | "http_headers";
}

const USUAL = { variables: "editor", passesEnvironment: true, urlKey: "url", headersKey: "headers" } as const;

export const CLIENTS: Readonly<Record<Client["id"], Client>> = {
  "claude-desktop": {
    ...USUAL,
    id: "claude-desktop",
    title: "Claude Desktop",
    variables: "none",
    passesEnvironment: false,
  },
  "claude-code": { ...USUAL, id: "claude-code", title: "Claude Code", variables: "braces" },
  cursor: { ...USUAL, id: "cursor", title: "Cursor" },
  vscode: { ...USUAL, id: "vscode", title: "VS Code" },
  windsurf: { ...USUAL, id: "windsurf", title: "Windsurf", urlKey: "serverUrl" },
  devin: { ...USUAL, id: "devin", title: "Devin" },
  codex: {
    ...USUAL,
    id: "codex",
    title: "Codex",
    variables: "none",
    passesEnvironment: false,
    headersKey: "http_headers",
  },
  gemini: { ...USUAL, id: "gemini", title: "Gemini CLI", variables: "shell", urlKey: "httpUrl" },
  other: { ...USUAL, id: "other", title: "another client" },
};
