import { createHash } from "node:crypto";
import { type Caller, Conversations, type Judged, readConversation } from "../../guard/conversation/index.js";
import { verdictOn } from "../../guard/conversation/verdicts.js";
import type { Core } from "../../guard/core.js";
import type { EvaluationResponse } from "../../guard/response.js";
import { jsonOf, parseRequest } from "../http/request.js";
import { redacted } from "../redact.js";
import type { Identity } from "../seal.js";
import { coreWithin, type Scope } from "../workers/scope.js";
import { conversationRequestSchema } from "./request.js";
import { Sessions } from "./sessions.js";

export type JudgedStep = Pick<Judged, "kind" | "tool" | "callId" | "verdict" | "outcome" | "replacement">;

export interface Verdicts {
  /** The verdict on the riskiest step, or one that allows where no step had any. */
  readonly response: EvaluationResponse;
  /** That verdict and then the others that did not allow, without the names in the input. */
  readonly stored: readonly [EvaluationResponse, ...EvaluationResponse[]];
}

export interface JudgedConversation extends Identity, Verdicts {
  readonly requestRef?: string;
  /** Absent for a session, whose one new step has the `response`. */
  readonly steps?: readonly JudgedStep[];
}

const DOOR = { name: "conversation" };
/** Verdicts that one request may store beside its riskiest. */
const MAX_STORED = 100;
const RANKS = { allow: 0, review: 1, block: 2 };

/** Each thread has caches of its own, and a reload starts new ones. */
const cachesByCore = new WeakMap<Core, { conversations: Conversations; sessions: Sessions }>();

export function cachesOf(core: Core): { conversations: Conversations; sessions: Sessions } {
  if (!cachesByCore.has(core))
    cachesByCore.set(core, { conversations: new Conversations(core, DOOR), sessions: new Sessions(core) });
  return cachesByCore.get(core)!;
}

export async function judgeConversation(
  core: Core,
  body: Uint8Array,
  scope: Scope,
  keyId: string,
): Promise<JudgedConversation> {
  const request = parseRequest(conversationRequestSchema, jsonOf(body));
  const { mode = "enforce", goal, grantedCapabilities, attributes, metadata } = request;
  const policy = coreWithin(core, scope, request.policy?.id).policies.chosen;
  const terms = { mode, goal, grantedCapabilities, attributes };
  const identity = { ...identifyConversation(core, body), requestRef: metadata?.requestRef };
  const { conversations, sessions } = cachesOf(core);
  if (request.format === "session") {
    const response = await sessions.judge(keyId, { ...terms, policy: policy.id }, request.steps);
    return { ...identity, response, stored: [redacted(response)] };
  }
  const caller = { ...terms, id: keyId, policy, allowedDataClasses: request.allowedDataClasses };
  const judged = await conversations.judge(readConversation(request.format, request.conversation), caller);
  const steps = judged.map(({ kind, tool, callId, verdict, outcome, replacement }) => ({
    kind,
    tool,
    callId,
    outcome,
    replacement,
    verdict,
  }));
  return { ...identity, ...verdictsOn(core, caller, steps), steps };
}

/** A conversation is long and comes again on every turn, so its bytes are hashed as they are. */
export function identifyConversation(_core: Core, body: Uint8Array): Identity {
  const digest = createHash("sha256").update(body);
  return {
    fingerprint: digest.copy().update("fingerprint").digest("base64url"),
    sealKey: digest.update("seal 1").digest("hex"),
  };
}

export function verdictsOn(
  core: Core,
  { policy, mode }: Required<Pick<Caller, "policy" | "mode">>,
  steps: readonly Pick<Judged, "verdict">[],
): Verdicts {
  const [riskiest, ...rest] = steps
    .map(({ verdict }) => verdict)
    .sort((a, b) => RANKS[b.decision] - RANKS[a.decision] || b.riskScore - a.riskScore);
  const response =
    riskiest ?? verdictOn({ core, policy, mode, door: DOOR }, { type: "trace", input: [] }, []);
  const others = rest.filter(({ decision }) => decision !== "allow").slice(0, MAX_STORED);
  return { response, stored: [redacted(response), ...others.map(redacted)] };
}
