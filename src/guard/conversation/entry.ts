import type { JsonObject } from "../../detectors/inputs.js";

/** One step of a conversation, in no API's format. */
export type Entry = Message | Call | Result | Fetched | Reference;

export interface Message {
  readonly kind: "system" | "user" | "model";
  readonly text: string;
}

/** A call that the agent is to make itself. */
export interface Call {
  readonly kind: "call";
  readonly id: string;
  readonly tool: string;
  readonly arguments: JsonObject;
  /** Set if the arguments are not JSON. They are then one text, under `input`. */
  readonly isMalformed?: boolean;
}

/** A tool's result, or a file that the user attached. */
export interface Result {
  readonly kind: "result" | "attachment";
  readonly callId?: string;
  /** Given only where calls have no ids. */
  readonly tool?: string;
  /** A string, or a list of the API's content parts. */
  readonly content: unknown;
  /** Puts other content in its place in the request. A string always fits. */
  readonly replace: (content: unknown) => void;
  /** The content with a text put before it. */
  readonly prefixed: (text: string, content: unknown) => unknown;
}

/** Untrusted text that cannot be rewritten, such as what a tool that the provider runs has given the model. */
export interface Fetched {
  readonly kind: "fetched";
  readonly text: string;
}

/** Stands for steps that only the provider holds. */
export interface Reference {
  readonly kind: "reference";
  readonly id: string;
}

/** A tool as a request offers it, under MCP's field names. */
export interface OfferedTool {
  readonly definition: {
    readonly name: string;
    readonly description?: unknown;
    readonly inputSchema?: unknown;
  };
  readonly describe: (description: string) => void;
  readonly remove: () => void;
}

/** A view of a request's body. Whatever is replaced or removed through it changes that body. */
export interface Conversation {
  readonly entries: readonly Entry[];
  readonly tools: readonly OfferedTool[];
  /** The id under which the provider keeps what came before the entries. */
  readonly continues?: string;
}

export function isResult(entry: Entry): entry is Result {
  return entry.kind === "result" || entry.kind === "attachment";
}

/** Clients split and join a model's text blocks as they like, so text that follows text is one entry. */
export function joined(entries: readonly Entry[]): Entry[] {
  const all: Entry[] = [];
  for (const entry of entries) {
    const last = all.at(-1);
    if (entry.kind === "model" && last?.kind === "model")
      all[all.length - 1] = { ...last, text: last.text + entry.text };
    else if (!("text" in entry) || entry.text.trim() !== "") all.push(entry);
  }
  return all;
}
