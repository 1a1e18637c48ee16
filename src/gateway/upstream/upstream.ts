import { listOf, objectOf } from "../../surface/index.js";
import type { Headers } from "../wire/headers.js";
import { decode, TooDeep } from "../wire/json.js";
import { type Id, isMessage, type Message } from "../wire/messages.js";

export interface CommandTarget {
  readonly command: string;
  readonly args?: readonly string[];
  /** The whole environment. This process's if absent. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly cwd?: string;
  /** `inherit` if absent. */
  readonly stderr?: "inherit" | "ignore";
}

export interface UrlTarget {
  readonly url: string;
  readonly headers?: Headers;
  readonly authorizer?: Authorizer;
}

/** The OAuth side of a remote server. */
export interface Authorizer {
  /** The access token to send, if someone has signed in. */
  token(): Promise<string | undefined>;
  /** Another token to try after the server answered 401 to this one, if there is one. */
  replacementFor(token: string | undefined): Promise<string | undefined>;
  /** The cause of a 401 or 403, with what the user can do. Undefined if signing in would not help. */
  explain(status: number, challenge: string | undefined): Promise<string | undefined>;
  /** Resolves at the next sign-in, and rejects if `signal` comes first. */
  signedIn(signal: AbortSignal): Promise<void>;
}

/** A server on stdio or on Streamable HTTP. */
export type Target = CommandTarget | UrlTarget;

/** Each `cause` is a clause in our own words, such as "the server exited with status 1". */
export interface UpstreamEvents {
  /** `related` is the request on whose stream it came, if the transport can tell. */
  message(message: Message, related?: Id): void;
  /** No answer will come to this request or, without an id, perhaps to any that waits. */
  lost(id: Id | undefined, cause: string): void;
  /** `hasFailed` if it could not start, or exited with an error before it was sent any signal. */
  closed(cause: string, hasFailed?: boolean): void;
  /** Something was dropped, and no request fails for it. */
  warning(cause: string): void;
}

export interface Upstream {
  /** It never throws: a failure comes as an event. `headers` are for HTTP alone. */
  send(message: Message, headers?: Headers): void;
  /** Resolves when nothing of it is left running. */
  close(): Promise<void>;
}

/** Passes on the messages in one text. False if it is not JSON at all. */
export function receive(text: string, events: UpstreamEvents, related?: Id): boolean {
  const drop = (value: unknown, why: string): void => {
    const { id, method } = objectOf(value);
    const cause = `the server sent a message that cannot be checked: ${why}`;
    if (method === undefined && (typeof id === "string" || typeof id === "number")) events.lost(id, cause);
    else events.warning(cause);
  };
  let value: unknown;
  try {
    value = decode(text);
  } catch (error) {
    if (error instanceof TooDeep) drop(error.value, error.message);
    return error instanceof TooDeep;
  }
  for (const message of Array.isArray(value) ? listOf(value) : [value]) {
    if (isMessage(message)) events.message(message, related);
    else drop(message, "it is not valid JSON-RPC");
  }
  return true;
}
