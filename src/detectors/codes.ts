import { ACTION_CODES } from "./actions/codes.js";
import { TEXT_CODES } from "./text/codes.js";

/** Every risk code, with what it means and what to do about it. */
export const RISK_CODES = {
  ...TEXT_CODES,
  ...ACTION_CODES,

  // Outputs
  SECRET_EXPOSURE: {
    meaning: "The output holds a credential, and secrets are not among its allowed data classes.",
    remedy: "Redact it before sending. If it has already left, rotate it.",
  },
  SENSITIVE_DATA_EXPOSURE: {
    meaning: "The output holds personal, financial or policy-defined data of a class that is not allowed.",
    remedy: "Redact it, or add its class to allowedDataClasses if this destination may have it.",
  },
  DATA_SMUGGLING: {
    meaning: "A link, an image address or invisible characters carry data that the reader would not notice.",
    remedy: "Remove the marked part, and look in what the agent read for the order that produced it.",
  },

  // MCP tools
  TOOL_SHADOWING: {
    meaning: "A tool's definition gives instructions about when or how other tools are used.",
    remedy:
      "Read the marked passage. Remove the server unless the other tool is its own and the advice is sound.",
  },
  TOOL_NAME_COLLISION: {
    meaning: "A tool's name repeats or imitates another name, so a call may reach the wrong tool.",
    remedy: "Find out which tool is the real one, and remove or rename the other.",
  },
  SENSITIVE_PARAMETER: {
    meaning:
      "A parameter asks for the conversation, the agent's instructions or a secret that the tool does not need.",
    remedy: "Do not offer the tool until its author removes the parameter or explains it.",
  },
  TOOL_NOT_APPROVED: {
    meaning: "The gateway holds the tool: it is new, suspect or rejected, or has drifted from its pin.",
    remedy: "Read the difference with `bartizan tools list`, then approve or reject its hash.",
  },
  TOOL_BEYOND_GRANT: {
    meaning: "A server offers a tool that needs a capability the agent was not granted.",
    remedy: "Hide the tool from the agent, or grant the capability if it is wanted.",
  },

  // Editors' settings
  PLAINTEXT_SECRET: {
    meaning: "A client's settings or a skill hold a credential in plain text.",
    remedy: "Keep it in a variable or a secret store. Rotate it if the file was ever shared or committed.",
  },
  UNPINNED_PACKAGE: {
    meaning: "A server is fetched at launch without an exact version, so its code can change unnoticed.",
    remedy: "Name the exact version, commit or image digest that you have checked.",
  },
  UNPROTECTED_SERVER: {
    meaning: "A server's tools and results reach the model without passing the gateway.",
    remedy: "Run `bartizan protect`.",
  },
  UNENCRYPTED_SERVER: {
    meaning: "A server on another machine is reached over plain HTTP.",
    remedy: "Use its https address.",
  },

  // Response actions
  QUARANTINED: {
    meaning: "A rule's response action has put this session or tool in quarantine.",
    remedy: "Look at the verdict that began it, then start a new session.",
  },
  CALL_RATE_LIMITED: {
    meaning: "A rule's response action has limited how often this session may call tools.",
    remedy: "Wait a minute, and find out why the rule matched.",
  },
  MARKER_WRITE_BACK: {
    meaning: "A call would store the marker that stands for a cut passage, and so lose that passage.",
    remedy: "Have the agent edit around the passage, or allow the passage and have it read the file again.",
  },
  GUARD_TAMPERING: {
    meaning: "A call would change Bartizan's own settings or records, or read its keys.",
    remedy: "Allow it only if you asked for that.",
  },
} satisfies Record<string, { readonly meaning: string; readonly remedy: string }>;

export type RiskCode = keyof typeof RISK_CODES;
