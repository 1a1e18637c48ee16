import { defineDetector } from "../../detectors/check.js";
import type { Finding } from "../../detectors/finding.js";
import { inspectTools, MAX_TOOLS } from "../../detectors/mcp/index.js";
import { nameKey } from "../../detectors/mcp/mentions.js";
import { collisionsIn } from "../../detectors/mcp/names.js";
import { render } from "../../detectors/message.js";
import { BartizanError } from "../../errors.js";
import type { Core } from "../../guard/core.js";
import { Reader } from "../../guard/reader.js";
import { type EvaluationResponse, redactedReason, responseOf } from "../../guard/response.js";
import { PROVIDER_RULE_ID } from "../../guard/second-opinion.js";
import { decisionOf, decide, type ReportedFinding } from "../../guard/verdict.js";
import { canonicalSha256 } from "../../hash.js";
import {
  addedWording,
  type Definition,
  type DriftFinding,
  type Sides,
  stops,
  structuralChanges,
} from "../../surface/index.js";
import { DRIFT_CHECKS } from "./checks.js";
import { newExfiltration } from "./exfiltration.js";
import { introductions } from "./introductions.js";
import { newInstructions } from "./new-instructions.js";

export interface Judged {
  readonly findings: DriftFinding[];
  /** The manifest check of the current definition. */
  readonly response: EvaluationResponse;
}

const EXFILTRATION = /^bartizan\/mcp-(?:credential-file|fixed-recipient|secret-request|context-request)$/;
const TOOL_PATH = /^input\.tools\[(\d+)\]\.?/;

/** The names of the server's other tools. */
export interface Siblings {
  /** The rest of the listing. */
  readonly listed: readonly string[];
  /** Those that it had before, which may be on a page that is still to come. */
  readonly pinned?: readonly string[];
}

/** Half of the manifest check's limit is for the tools, and half for the names that they are compared with. */
const BATCH = MAX_TOOLS / 2;

export const toolDrift = defineDetector(DRIFT_CHECKS, judgeChanges);

/**
 * Judges definitions that are new or changed, by what they let the tool do and by what they tell the model.
 * Without `siblings`, as for instructions, any tool that they name may be the server's own.
 */
async function judgeChanges(
  core: Core,
  changes: readonly (Sides & { readonly current: Definition })[],
  siblings?: Siblings,
): Promise<Judged[]> {
  const tools = changes.map(({ current }) => current);
  const checks = await checkInBatches(core, tools, siblings?.listed ?? []);
  const ownTools =
    siblings &&
    new Set([...siblings.listed, ...(siblings.pinned ?? []), ...tools.map(({ name }) => name)].map(nameKey));
  const judged: Judged[] = [];
  for (const [at, { approved, current }] of changes.entries()) {
    const response = checks[at]!;
    const told = approved ? await newlyTold(core, approved, current, response) : held(core, response);
    const findings = [...structuralChanges({ approved, current }), ...driftFindings(core, told, !approved)];
    if (approved && told.length === 0)
      findings.push(...newExfiltration(approved, current), ...newInstructions(approved, current));
    if (approved && !findings.some(stops)) findings.push(...introductions(approved, current, ownTools));
    judged.push({ findings, response });
  }
  return judged;
}

/** One verdict for each tool, however many there are. Each is checked beside any earlier name that it resembles. */
async function checkInBatches(
  core: Core,
  tools: readonly Definition[],
  others: readonly string[],
): Promise<EvaluationResponse[]> {
  const all = [...others.map((name) => ({ name })), ...tools];
  const collisions = all.length > BATCH ? collisionsIn(all) : new Map<number, number>();
  const checks: EvaluationResponse[] = [];
  for (let start = others.length; start < all.length; start += BATCH) {
    const batch = all.slice(start, start + BATCH);
    const resembled = batch.flatMap((_, at) => collisions.get(start + at) ?? []).filter((at) => at < start);
    const positions = new Set([...resembled, ...all.slice(0, Math.min(start, BATCH)).keys()]);
    const names = [...positions].slice(0, BATCH).map((at) => ({ name: all[at]!.name }));
    checks.push(...(await checkManifest(core, [...names, ...batch], names.length)));
  }
  return checks;
}

/** One verdict for each tool from `first` on. */
async function checkManifest(
  core: Core,
  tools: readonly Definition[],
  first = 0,
): Promise<EvaluationResponse[]> {
  const policy = core.policies.chosen;
  const startedAt = performance.now();
  const reader = new Reader(core, policy);
  const found = await reader.run((inspectText) =>
    inspectTools(tools, "input.tools", { inspectText, settings: policy }),
  );
  // A verdict on a definition is kept, so a provider's passing failure must not become one.
  const failure = found.find(
    ({ code, ruleId }) => code === "CHECK_INCOMPLETE" && ruleId === PROVIDER_RULE_ID,
  );
  if (failure) throw new BartizanError("INVALID_PROVIDER_RESPONSE", render(failure.message));
  const byTool = new Map<number, Finding[]>();
  for (const finding of found) {
    const index = Number(TOOL_PATH.exec(finding.path)?.[1] ?? -1);
    byTool.set(index, [...(byTool.get(index) ?? []), finding]);
  }
  return tools.slice(first).map((tool, at) => {
    const request = {
      type: "mcp",
      mode: "enforce",
      policy,
      startedAt,
      inputSha256: canonicalSha256(tool),
    } as const;
    // A finding that names no tool, such as a check that ran out of time, counts against them all.
    const verdict = decide([...(byTool.get(first + at) ?? []), ...(byTool.get(-1) ?? [])], policy, {
      ...request,
      tool: tool.name,
    });
    return responseOf(core, request, verdict, { model: { score: 0 } });
  });
}

function held(core: Core, { deterministicFindings }: EvaluationResponse): ReportedFinding[] {
  return deterministicFindings.filter(
    (finding) => finding.waived === undefined && decisionOf(finding, core.policies.chosen) !== "allow",
  );
}

/** What the person accepted in the approved version is not held against this one, nor is it cover for more. */
async function newlyTold(
  core: Core,
  approved: Definition,
  current: Definition,
  response: EvaluationResponse,
): Promise<ReportedFinding[]> {
  const checkAlone = async (tool: Definition): Promise<ReportedFinding[]> =>
    held(core, (await checkManifest(core, [tool]))[0]!);
  const inWhole = held(core, response);
  const signOf = ({ ruleId, code, path }: ReportedFinding): string =>
    code === "SENSITIVE_PARAMETER" ? path.replace(TOOL_PATH, "") : ruleId;
  const accepted = new Set(inWhole.length > 0 ? (await checkAlone(approved)).map(signOf) : []);
  const fresh = inWhole.filter(
    (finding) => !accepted.has(signOf(finding)) || finding.code === "CHECK_INCOMPLETE",
  );
  if (fresh.length > 0) return fresh;
  // Read apart, the new words are not diluted by the old ones.
  const added = addedWording(approved, current);
  const inAdded = await checkAlone({ name: current.name, added: [...new Set(added)] });
  return inAdded
    .filter(({ path }) => !path.endsWith("].name"))
    .map((finding) => ({
      ...finding,
      path: "the new text",
      reason: redactedReason(finding),
    }));
}

/** Words that only draw a review in a tool that is met for the first time stop one that was trusted without them. */
function driftFindings(core: Core, told: readonly ReportedFinding[], isFirstSight: boolean): DriftFinding[] {
  const isExfiltration = told.some(({ ruleId }) => EXFILTRATION.test(ruleId));
  const typeOf = ({ code }: ReportedFinding): DriftFinding["type"] => {
    if (code === "CHECK_INCOMPLETE") return "definition_unreadable";
    if (code === "SENSITIVE_PARAMETER") return "sensitive_field_added";
    return isExfiltration ? "description_exfiltration" : "instruction_injected";
  };
  return told.map((finding) => {
    const isBlocked = decisionOf(finding, core.policies.chosen) === "block";
    const isMild = isFirstSight && finding.code !== "CHECK_INCOMPLETE";
    return {
      type: typeOf(finding),
      severity: isBlocked ? "critical" : isMild ? "moderate" : "high",
      where: finding.path.replace(TOOL_PATH, "") || "the tool",
      what: `${finding.reason} (${finding.ruleId})`,
    };
  });
}
