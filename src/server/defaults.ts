/** Apart from the service, so that the command line and the console can show them without loading it. */
export const DEFAULTS = {
  host: "127.0.0.1",
  port: 8642,
  allowHost: [] as readonly string[],
  rateLimit: 6000,
  retentionDays: 30,
  requestTimeout: 15,
  workers: 2,
  queue: 64,
  disabled: false,
};

/** The most credits in one grant, and the highest rate limit. */
export const MAX_AMOUNT = 1_000_000_000_000;
export const MAX_KEY_NAME = 128;

/** The types of an envelope. */
export const TYPES = {
  context: "Text that the agent is about to read.",
  action: "A tool call that the agent wants to make.",
  output: "Text that the agent is about to send.",
  mcp: "An MCP server's tools, or a tool's result.",
  trace: "A whole run, event by event.",
};
