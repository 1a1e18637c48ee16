import { isPlainName } from "../../detectors/message.js";
import { causeOf } from "../../errors.js";
import type { Alerts } from "../alerts/sender.js";
import type { Policy } from "../policy/policy.js";
import type { EvaluationResponse } from "../response.js";
import { optedKind, type RequestedAction } from "./kinds.js";
import type { Restraints } from "./restraints.js";

/** What a door can do beyond giving the verdict. */
export interface Reach {
  /** Absent where the command keeps no queue for them, and they are sent from this process. */
  readonly alerts?: Alerts;
  /** Absent where each request stands alone. */
  readonly restraints?: Restraints;
  readonly server?: string;
  readonly tool?: string;
  /** Whether the door passes the content on itself, and redacts it. */
  readonly redacts?: boolean;
}

let fromThisProcess: Alerts | undefined;

/** Carries out the actions that the policy has opted in to, and gives the verdict with how each went. */
export async function carryOut(
  verdict: EvaluationResponse,
  policy: Policy,
  reach: Reach,
): Promise<EvaluationResponse> {
  const { responses } = policy;
  if (verdict.mode === "observe" || responses.carryOut.length === 0) return verdict;
  const alerted = await alertOn(verdict, policy, reach);
  if (!verdict.actions) return verdict;
  const actions = verdict.actions.map((requested): RequestedAction => {
    const kind = optedKind(requested.action, responses);
    if (kind === "alert") return { ...requested, ...alerted };
    const isDone =
      kind === "redact" ? reach.redacts : kind && reach.restraints?.impose(requested, reach.tool);
    return isDone ? { ...requested, status: "done" } : requested;
  });
  return { ...verdict, actions };
}

/** Queues an alert if the policy wants one for this verdict, and says how that went. */
export async function alertOn(
  verdict: EvaluationResponse,
  { responses }: Policy,
  { alerts, server, tool }: Reach,
): Promise<Pick<RequestedAction, "status" | "reason"> | undefined> {
  const { webhook } = responses;
  if (!webhook || !responses.carryOut.includes("alert") || verdict.mode === "observe") return undefined;
  const { decision, riskCodes, actions = [], deterministicFindings } = verdict;
  const asking = actions
    .filter(({ action }) => optedKind(action, responses) === "alert")
    .flatMap(({ ruleIds }) => ruleIds);
  const { decisions, codes } = webhook;
  const isChosen =
    (decisions ?? ["block"]).includes(decision) && (!codes || riskCodes.some((code) => codes.includes(code)));
  const isAsked = asking.length > 0 && !decisions && !codes;
  if (!isChosen && !isAsked) return undefined;

  const [{ obstacleTo }, { BackgroundAlerts }] = await Promise.all([
    import("../alerts/webhook.js"),
    import("../alerts/sender.js"),
  ]);
  const leading = deterministicFindings
    .filter(({ code, risk }) => risk > 0 && riskCodes.includes(code))
    .map(({ ruleId }) => ruleId);
  const ruleIds = [...new Set(asking.length > 0 ? asking : leading)];
  const asked = verdict.actions?.map(
    ({ action, ruleIds: ids }) => ({ action, ruleIds: ids }) as RequestedAction,
  );
  const plainTool = tool !== undefined && isPlainName(tool) ? tool : undefined;
  const alert = { ruleIds, verdict: { ...verdict, actions: asked }, server, tool: plainTool };
  fromThisProcess ??= new BackgroundAlerts(warn);
  try {
    (alerts ?? fromThisProcess).raise(webhook, alert);
  } catch (error) {
    // A full disk must cost neither the verdict nor the alert.
    warn(`an alert could not be stored, and is sent from memory: ${causeOf(error)}`);
    fromThisProcess.raise(webhook, alert);
  }
  const reason = obstacleTo(webhook);
  return reason === undefined ? { status: "done" } : { status: "failed", reason };
}

function warn(text: string): void {
  process.emitWarning(text, "BartizanWarning");
}
