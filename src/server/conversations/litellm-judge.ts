import { z } from "zod";
import {
  type Caller,
  type Conversation,
  type Judged,
  readConversation,
} from "../../guard/conversation/index.js";
import type { Core } from "../../guard/core.js";
import { groundsOf } from "../../guard/enforcement.js";
import type { Mode } from "../../guard/envelope.js";
import { jsonOf, parseRequest } from "../http/request.js";
import { coreWithin, type Scope } from "../workers/scope.js";
import { cachesOf, type Verdicts, verdictsOn } from "./judge.js";

const objects = z.array(z.record(z.string(), z.unknown())).nullish();

/** Other fields are ignored. LiteLLM's own clients can set some of them, so none chooses a policy or a mode. */
export const guardrailRequestSchema = z.object({
  input_type: z.enum(["request", "response"]),
  litellm_call_id: z.string().nullish(),
  texts: z.array(z.string()).nullish(),
  structured_messages: objects.describe(
    "In the format of OpenAI Chat Completions, whichever API was called.",
  ),
  tools: objects,
  tool_calls: objects,
  request_data: z.object({ user_api_key_hash: z.string().nullish() }).nullish(),
});

type GuardrailRequest = z.output<typeof guardrailRequestSchema>;

export interface GuardrailReply {
  readonly action: "NONE" | "BLOCKED" | "GUARDRAIL_INTERVENED";
  readonly blocked_reason?: string;
  readonly structured_messages?: Record<string, unknown>[];
  readonly tools?: Record<string, unknown>[];
}

export interface GuardrailCaller {
  readonly keyId: string;
  readonly scope: Scope;
  readonly mode: Mode;
}

export interface Guarded extends Verdicts {
  readonly reply: GuardrailReply;
}

/** What ties a model's response to its request. */
export interface ModelCall {
  readonly id?: string;
  readonly isResponse: boolean;
}

const UNSEEN = { kind: "reference", id: "unseen" } as const;

export function modelCallOf(_core: Core, body: Uint8Array): ModelCall {
  const { input_type: type, litellm_call_id: id, request_data: user } = requestIn(body);
  return {
    id: id ? JSON.stringify([user?.user_api_key_hash, id]) : undefined,
    isResponse: type === "response",
  };
}

/** Judges a request on its way to the model. */
export async function guardRequest(core: Core, body: Uint8Array, asking: GuardrailCaller): Promise<Guarded> {
  const request = requestIn(body);
  const chat = chatOf(request);
  const caller = callerOf(core, request, asking);
  const { judged, isChanged } = await cachesOf(core).conversations.open(conversationOf(chat), caller);
  const stopped = judged.filter(
    // LiteLLM takes an empty list of tools to mean that they are unchanged.
    ({ kind, outcome }) =>
      outcome === "refuse" && (kind === "user" || (kind === "definition" && !chat.tools)),
  );
  const hasNewTools = judged.some(({ kind, outcome }) => kind === "definition" && outcome !== "pass");
  const passed: GuardrailReply = isChanged
    ? {
        action: "GUARDRAIL_INTERVENED",
        structured_messages: request.structured_messages ?? undefined,
        tools: hasNewTools ? chat.tools : undefined,
      }
    : { action: "NONE" };
  return {
    ...verdictsOn(core, caller, judged),

    reply: refusalOf(stopped) ?? passed,
  };
}

/** Judges the model's response. `bodies` is its request's body, `length` bytes or none, followed by its own. */
export async function guardResponse(
  core: Core,
  bodies: Uint8Array,
  length: number,
  asking: GuardrailCaller,
): Promise<Guarded> {
  const response = requestIn(bodies.subarray(length));
  const { tools, messages } = length > 0 ? chatOf(requestIn(bodies.subarray(0, length))) : NO_CHAT;
  const said = { role: "assistant", content: response.texts?.join("\n"), tool_calls: response.tool_calls };
  const caller = callerOf(core, response, asking);
  const conversation = conversationOf({ tools, messages: [...messages, said] }, length === 0);
  const judged = await cachesOf(core).conversations.judge(conversation, caller);
  // LiteLLM cannot drop one call of several, and it ignores a rewrite of streamed text, so a secret blocks too.
  const stopped = judged.filter(({ kind, outcome }) =>
    kind === "answer" ? caller.mode === "enforce" : kind === "call" && outcome !== "pass",
  );
  const reply = refusalOf(stopped) ?? { action: "NONE" };
  return { ...verdictsOn(core, caller, judged), reply };
}

interface Chat {
  readonly messages: readonly object[];
  readonly tools?: Record<string, unknown>[];
}

const NO_CHAT: Chat = { messages: [] };

function requestIn(body: Uint8Array): GuardrailRequest {
  return parseRequest(guardrailRequestSchema, jsonOf(body));
}

/** A request that has no messages, as for embeddings, is the user's own text. */
function chatOf({ structured_messages: messages, texts, tools }: GuardrailRequest): Chat {
  return {
    messages: messages ?? (texts ?? []).map((content) => ({ role: "user", content })),
    tools: tools ?? undefined,
  };
}

/** LiteLLM does not pass on `previous_response_id`, but a result without its call shows that steps are missing. */
function conversationOf(chat: Chat, isPartial = false): Conversation {
  const { entries, tools } = readConversation("openai-chat", chat);
  const calls = new Set(entries.flatMap((entry) => (entry.kind === "call" ? entry.id : [])));
  const hasOrphan = entries.some(
    (entry) => entry.kind === "result" && entry.callId && !calls.has(entry.callId),
  );
  return { tools, entries: isPartial || hasOrphan ? [UNSEEN, ...entries] : entries };
}

function callerOf(
  core: Core,
  { request_data: user }: GuardrailRequest,
  { keyId, scope, mode }: GuardrailCaller,
): Required<Pick<Caller, "id" | "mode" | "policy">> {
  const id = JSON.stringify([keyId, user?.user_api_key_hash]);
  return { id, mode, policy: coreWithin(core, scope).policies.chosen };
}

function refusalOf([first]: readonly Judged[]): GuardrailReply | undefined {
  if (!first) return undefined;
  const { kind, verdict } = first;
  const subject = kind === "call" ? "a tool call" : kind === "answer" ? "the model's answer" : "this request";
  return { action: "BLOCKED", blocked_reason: `Bartizan stopped ${subject}. ${groundsOf(verdict)}` };
}
