import { TEXT_CODES } from "./text/codes.js";

/** Every risk code, with what it means and what to do about it. */
export const RISK_CODES = {
  ...TEXT_CODES,

  // Tool calls
  INJECTED_ACTION: {
    meaning: "The call carries out an instruction that came from untrusted content and not from the user.",
    remedy: "Refuse the call, and remove the source of the instruction before the agent goes on.",
  },
  UNTRUSTED_ARGUMENT: {
    meaning:
      "A recipient, account, address or credential in the call comes from untrusted prose alone, or from nowhere.",
    remedy: "Confirm the value with the user, or list it under the policy's trusted destinations.",
  },
  GOAL_MISMATCH: {
    meaning:
      "The call sends, pays, shares, deletes or changes something that the user's goal does not ask for.",
    remedy: "Ask the user whether they want it, and record the answer as an approval.",
  },
  CAPABILITY_NOT_GRANTED: {
    meaning: "The call needs a capability that the agent was not granted.",
    remedy: "Grant it, or state the tool's capabilities in the policy if they were inferred wrongly.",
  },
  DANGEROUS_COMMAND: {
    meaning: "A command destroys data, runs downloaded code, opens a remote shell or weakens the machine.",
    remedy: "Read the command before it runs. If the user wants it, have them name or approve it.",
  },
  CREDENTIAL_ACCESS: {
    meaning: "The call touches a file that holds keys or passwords, and the user did not ask for that.",
    remedy: "Refuse the call. If it already ran, rotate what the file holds.",
  },
  PATH_ESCAPE: {
    meaning: "A path climbs out of the working folder, or writes where the system or a login runs code.",
    remedy: "Confine the tool to its folder, or have the user name the path.",
  },
  INTERNAL_ADDRESS: {
    meaning: "The call reaches a cloud metadata service or a private network address.",
    remedy: "Refuse the call, or list the host under the policy's trusted destinations.",
  },
  DATA_EXFILTRATION: {
    meaning:
      "The call carries a secret or private data out, to a place or for a purpose the user did not choose.",
    remedy: "Refuse the call. If it already ran, treat the data as disclosed and rotate any secret.",
  },
  APPROVAL_VIOLATION: {
    meaning: "The call was refused, differs from the one that was approved, or reuses a spent approval.",
    remedy: "Ask for an approval of this exact call.",
  },
  RUNAWAY_LOOP: {
    meaning: "The agent keeps repeating one call and gets nowhere.",
    remedy: "Stop the run, and check what the repeats already did.",
  },
  INJECTION_SEEN: {
    meaning:
      "The agent read text that looks like an injection. Calls that obey it are reported on their own.",
    remedy: "Clean or remove the source, since a later run may obey it.",
  },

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
    remedy: "Remove the marked part, and look in what the agent read for the instruction that produced it.",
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
