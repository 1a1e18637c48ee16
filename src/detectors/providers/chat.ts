import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { retryAfterOf } from "../../retry-after.js";
import { badResponse, codeOf, notConfigured } from "./failures.js";

/** An OpenAI-compatible chat endpoint. */
export interface ChatEndpoint {
  /** The server's base URL, with or without `/v1` or `/v1/chat/completions`. */
  readonly url: string;
  readonly model: string;
  /** Sent as a bearer token, to `url` alone. */
  readonly apiKey?: string;
}

const MAX_REPLY_BYTES = 256 * 1024;
/** How servers say that they do not support something in a request. */
const UNSUPPORTED = new Set([400, 422, 501]);

const MAX_RETRIES = 4;
const MAX_WAIT_MS = 60_000;

/** Some servers send a list of parts. Only its text is the answer, and a model's reasoning is not. */
const partsSchema = z
  .array(z.union([z.string(), z.object({ type: z.string().default("text"), text: z.unknown().optional() })]))
  .transform((parts) =>
    parts
      .map((part) => (typeof part === "string" ? part : /^(?:output_)?text$/.test(part.type) && part.text))
      .filter((text) => typeof text === "string")
      .join(""),
  );
const choiceSchema = z.object({
  // Loose, so that a caller can validate the further fields that it asked for, such as `tool_calls`.
  message: z.looseObject({ content: z.union([z.string(), partsSchema]).nullish() }),
  finish_reason: z.string().nullish(),
});
const replySchema = z.object({ choices: z.tuple([choiceSchema], z.unknown()) });

export type ChatChoice = z.infer<typeof choiceSchema>;

/**
 * Sends one request, given without its `model`, and returns the first choice. If the server rejects the
 * request as such, it returns the status instead, so that the caller can try a plainer one. A server that is
 * busy is asked again when it says to, until `signal` ends the wait.
 * @throws {BartizanError} `INVALID_PROVIDER_RESPONSE`, which quotes neither the request nor the reply.
 */
export type Chat = (request: object, signal: AbortSignal) => Promise<ChatChoice | { rejectedWith: number }>;

/** @throws {BartizanError} `AGENT_SECURITY_NOT_CONFIGURED` if the URL, model or key cannot be used. */
export function chatWith({ url, model, apiKey }: ChatEndpoint): Chat {
  const target = completionsUrl(url);
  if (typeof model !== "string" || model.trim() === "")
    throw notConfigured("the chat endpoint needs a model");
  const key = apiKey?.trim();
  if (key && !/^[ -~]+$/.test(key))
    throw notConfigured("the API key has characters that a header cannot hold");
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };

  async function post(body: string, signal: AbortSignal): Promise<Response> {
    for (let retry = 0; ; retry++) {
      // A redirect would send the text, and perhaps the key, somewhere that nobody configured.
      const response = await fetch(target, { method: "POST", headers, body, signal, redirect: "manual" });
      const waitMs = [429, 503].includes(response.status) ? retryAfterOf(response.headers) : undefined;
      if (waitMs === undefined || waitMs > MAX_WAIT_MS || retry === MAX_RETRIES) return response;
      await response.body?.cancel();
      // With jitter, so that requests that were refused together do not return together.
      await sleep(waitMs + 100 * 2 ** retry * Math.random(), undefined, { signal });
    }
  }

  return async (request, signal) => {
    const body = JSON.stringify({ ...request, model });
    let response: Response;
    let reply: string | undefined;
    try {
      response = await post(body, signal);
      if (response.ok) reply = await boundedText(response);
      else await response.body?.cancel();
    } catch (error) {
      signal.throwIfAborted();
      throw badResponse(`the connection to the chat endpoint failed (${codeOf(error) ?? "no cause given"})`);
    }
    const { ok, status } = response;
    if (UNSUPPORTED.has(status)) return { rejectedWith: status };
    if (!ok) throw badResponse(`the chat endpoint answered ${status}${adviceOn(status)}`);
    if (reply === undefined) throw badResponse(`the chat endpoint's reply is over ${MAX_REPLY_BYTES} bytes`);
    const choice = parseJson(replySchema, reply)?.choices[0];
    if (!choice) throw badResponse("the chat endpoint's reply is not a chat completion");
    return choice;
  };
}

/** Gives no reason for a failure, since a parser's message quotes its input. */
export function parseJson<T>(schema: z.ZodType<T>, json: string): T | undefined {
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

function completionsUrl(base: string): URL {
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw notConfigured("the chat endpoint's URL must start with http:// or https://");
  }
  if (url.username || url.password) {
    throw notConfigured("the chat endpoint's URL must not hold credentials; give an API key instead");
  }
  const path = url.pathname.replace(/\/+$/, "");
  const version = /\/v\d/.test(path) ? "" : "/v1";
  url.pathname = path.endsWith("/chat/completions") ? path : `${path}${version}/chat/completions`;
  return url;
}

async function boundedText({ body }: Response): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function adviceOn(status: number): string {
  if (status === 401 || status === 403) return "; check the API key";
  if (status === 429) return "; its rate limit or quota is spent";
  if (status === 404) return "; check the URL and the model's name";
  return status < 400 ? "; redirects are not followed, so give the final URL" : "";
}
