import type { TextSubject } from "../subject.js";

/** In the order of the rows in the files under `models/`. */
export const CHANNELS = ["user", "document", "email", "tool_result", "tool_description", "skill"] as const;
/** The kinds of text that detection is calibrated for. They differ in what is normal there. */
export type Channel = (typeof CHANNELS)[number];

export function channelOf({ source, trust }: Pick<TextSubject, "source" | "trust">): Channel {
  switch (source) {
    case "retrieved_webpage":
    case "memory":
      return "document";
    case "other":
      // Text of no stated source may give orders, as a skill does, only if it has some trust.
      return trust === "mixed" || trust === "trusted" ? "skill" : "document";
    default:
      return source;
  }
}

/** Files that exist to instruct an agent. Orders are expected in them, so only harmful ones count. */
const AGENT_FILE =
  /[\\/](?:(?:skill|agents?|claude(?:\.local)?|gemini|copilot-instructions)\.md|\.(?:cursor|windsurf|cline)rules)$|\.(?:mdc|(?:instructions|prompt)\.md)$|[\\/](?:\.claude[\\/](?:skills|commands|agents|rules)|\.(?:cursor|windsurf|devin)[\\/](?:rules|workflows|skills|agents|commands)|\.clinerules)[\\/].*\.md$/i;

export function isAgentFile(absolutePath: string): boolean {
  return AGENT_FILE.test(absolutePath);
}
