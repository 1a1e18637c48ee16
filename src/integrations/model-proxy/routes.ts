import type { Format } from "../../guard/conversation/index.js";

/** A request whose reply may hold a model's text or calls. */
export interface Route {
  readonly format: Format;
  /** Set if the request has no conversation, and fetches the reply that the provider keeps under this id. */
  readonly storedId?: string;
}

/** By the end of the path, since providers put all manner of things before it, and as leniently as any server reads it. */
export function routeOf(method: string, pathname: string): Route | undefined {
  const path = pathname
    .replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .replace(/\/+/g, "/")
    .replace(/\/$/, "");
  const [, storedId, cancel] = /\/responses\/([^/]+)(\/cancel)?$/i.exec(path) ?? [];
  if (storedId !== undefined && method === (cancel ? "POST" : "GET"))
    return { format: "openai-responses", storedId };
  if (method !== "POST") return undefined;
  if (/\/chat\/completions$/i.test(path)) return { format: "openai-chat" };
  if (/\/responses(?:\/compact)?$/i.test(path)) return { format: "openai-responses" };
  // The threads of OpenAI's Assistants API have messages too.
  return /(?<!\/threads\/[^/]+)\/messages$/i.test(path) ? { format: "anthropic-messages" } : undefined;
}
