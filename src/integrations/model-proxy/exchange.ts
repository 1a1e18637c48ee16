import type { IncomingMessage, ServerResponse } from "node:http";
import { decode, encode, MEBIBYTE, TooDeep } from "../../gateway/wire/json.js";
import { fieldsOf } from "../../guard/conversation/formats/fields.js";
import {
  type Caller,
  type Conversations,
  type HeldCall,
  type Kept,
  readConversation,
  type Turn,
} from "../../guard/conversation/index.js";
import { groundsOf } from "../../guard/enforcement.js";
import { Checks, type ReplyTap, type Tap } from "./checks.js";
import { Refusal } from "./errors.js";
import { answerHeldCalls, plainNotices } from "./replies/held-items.js";
import { passReply } from "./replies/index.js";
import type { Route } from "./routes.js";
import { bytesOf, decompressed, relay, type Upstream } from "./upstream.js";

export interface Setup {
  readonly upstream: Upstream;
  readonly maxBytes: number;
  readonly guard?: {
    readonly conversations: Conversations;
    readonly terms: Omit<Caller, "id">;
    readonly ready?: () => Promise<unknown>;
  };
  readonly tap?: Tap;
  /** The calls that the tap has held, by the id of their stored reply, where there is no guard to remember them. */
  readonly held: Map<string, readonly HeldCall[]>;
  readonly report?: (text: string) => void;
}

/** A request that may go on. */
interface Opened {
  readonly turn?: Turn;
  readonly tap?: ReplyTap;
  readonly wantsStream: boolean;
  readonly sent: Promise<IncomingMessage> | undefined;
}

/** What tells one caller from another. */
const CREDENTIALS = [
  "authorization",
  "x-api-key",
  "api-key",
  "x-goog-api-key",
  "openai-organization",
  "openai-project",
];

/** One turn: the request is judged and sent on, and the reply is judged on its way back. */
export async function exchange(
  setup: Setup,
  route: Route,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { turn, tap, wantsStream, sent } = await open(setup, route, url, request, response);
  if (!sent) return;
  const reply = await sent;
  if (reply.statusCode! >= 400) {
    if (reply.statusCode === 404) explainNotFound(url, setup.report);
    relay(reply, response);
    return;
  }
  // A client would follow a redirect by itself, past the guard and with its credentials.
  if (reply.statusCode! >= 300)
    throw new Refusal(
      502,
      "upstream_failed",
      `${url.origin} answered with a redirect. Give --upstream the address that it leads to.`,
    );
  const all: Checks[] = [];
  const keep = ({ id, held = [] }: Kept): void => {
    if (held.length > 0) setup.held.set(id, held);
    else setup.held.delete(id);
  };
  const newChecks = (): Checks => all[all.push(new Checks(turn, tap, keep)) - 1]!;
  try {
    const { isFailed } = await passReply(route.format, reply, response, newChecks, wantsStream);
    if (isFailed) tap?.failed?.();
  } catch (error) {
    await Promise.allSettled(all.map((checks) => checks.end()));
    throw error;
  }
}

/** The agent gets the upstream's bare 404, which does not show that two base URLs were joined wrongly. */
function explainNotFound({ origin, pathname }: URL, report: Setup["report"]): void {
  const versions = pathname.split("/").filter((part) => /^v\d/.test(part)).length;
  if (versions === 1) return;
  const found = versions === 0 ? "without /v1" : "with /v1 twice";
  report?.(
    `${origin} answered 404 to a path ${found}. It belongs in one of --upstream and the agent's base URL.`,
  );
}

/** A function of its own, so that the request's body is not kept for as long as the reply streams. */
async function open(
  setup: Setup,
  { format, storedId }: Route,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<Opened> {
  const { guard, upstream } = setup;
  const bytes = await bodyOf(request, setup.maxBytes);
  const id = JSON.stringify([
    ...CREDENTIALS.map((name) => request.headers[name]),
    url.searchParams.get("key"),
  ]);
  const send = (body: Buffer): Opened["sent"] =>
    response.destroyed ? undefined : upstream.send(url, request, response, body);
  await guard?.ready?.();
  if (storedId !== undefined) {
    // It would hand the agent a call that the tap has held.
    if (setup.tap) throw new Refusal(400, "invalid_request", "A stored reply cannot be fetched here.");
    const turn = await guard?.conversations.reopen(storedId, { ...guard.terms, id });
    return { turn, wantsStream: url.searchParams.get("stream") === "true", sent: send(bytes) };
  }

  const body = jsonOf(bytes);
  const fields = fieldsOf(body);
  let isChanged = format === "openai-responses" && plainNotices(fields);
  const tapped = setup.tap && readConversation(format, body);
  const tap = tapped && setup.tap({ format, body: fields, conversation: tapped });
  const turn = await guard?.conversations.open(readConversation(format, body), { ...guard.terms, id });
  const refused = turn?.judged.find(({ kind, outcome }) => kind === "user" && outcome === "refuse");
  if (refused) throw new Refusal(400, "blocked", `This message was blocked. ${groundsOf(refused.verdict)}`);
  const unanswered = turn?.unanswered ?? setup.held.get(tapped?.continues ?? "") ?? [];
  if (answerHeldCalls(fields, unanswered)) isChanged = true;
  const sent = send(isChanged || setup.tap || turn?.isChanged ? Buffer.from(encode(fields)) : bytes);
  if (turn && fields.tools) setImmediate(prepare, turn);
  return { turn, tap, wantsStream: fields.stream === true, sent };
}

function prepare(turn: Turn): void {
  try {
    turn.prepare();
  } catch {
    // The thread stays marked as busy, so a call meets the same failure in a fork, and refuses the turn.
  }
}

async function bodyOf(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const stream = decompressed(request);
  if (!stream)
    throw new Refusal(415, "invalid_request", "A request can be compressed only with gzip, deflate or br.");
  const bytes =
    Number(request.headers["content-length"]) > maxBytes
      ? undefined
      : await bytesOf(stream, maxBytes).catch(() =>
          Promise.reject(new Refusal(400, "invalid_request", "The request's body is damaged.")),
        );
  if (bytes) return bytes;
  throw new Refusal(
    413,
    "request_too_large",
    `The request is larger than the limit of ${maxBytes / MEBIBYTE} MiB (--max-body-size).`,
  );
}

function jsonOf(bytes: Buffer): unknown {
  try {
    return decode(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new Refusal(
      400,
      "invalid_json",
      `The request cannot be checked: ${error instanceof TooDeep ? error.message : "it is not JSON"}.`,
    );
  }
}
