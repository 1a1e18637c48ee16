import { LRUCache } from "lru-cache";
import type { Finding } from "../../detectors/finding.js";
import type { JsonObject } from "../../detectors/inputs.js";
import { inspectTools } from "../../detectors/mcp/index.js";
import { outcomeOf, textWarning } from "../enforcement.js";
import { exceptedInCall } from "../inbox/exceptions.js";
import { callSha256 } from "../inbox/passage.js";
import { masked } from "../inbox/quoting.js";
import { plainJson } from "../plain-json.js";
import { isWaivable } from "../policy/overrides.js";
import { Reader } from "../reader.js";
import { decide } from "../verdict.js";
import { keyOf } from "./cache.js";
import type { Judged } from "./cursor.js";
import type { Fetched, OfferedTool } from "./entry.js";
import { fetched, stringOf } from "./formats/fields.js";
import type { Terms } from "./thread.js";
import { announce, holding, incidentOf, verdictOn } from "./verdicts.js";

export interface CheckedTools {
  /** One for each tool that did not simply pass. */
  readonly judged: readonly Judged[];
  /** Those tools' texts, which are untrusted: the model may have read them on an earlier turn. */
  readonly distrusted: readonly Fetched[];
}

interface Suspect {
  readonly index: number;
  readonly findings: Finding[];
  isLogged?: boolean;
}

const TOOL_PATH = /^input\.tools\[(\d+)\]/;
/** A list is inspected again this often, and so a tool that is still offered stays in the log. */
const RECHECK_MS = 3_600_000;

/** Checks the tools that requests offer. An agent sends the same list on every turn, so each list is inspected once. */
export class Definitions {
  readonly #known = new LRUCache<string, Suspect[]>({ max: 256, ttl: RECHECK_MS });

  /** Removes from the request each tool that is blocked, and puts a warning on each that is up for review. */
  async check(terms: Terms, tools: readonly OfferedTool[]): Promise<CheckedTools> {
    const judged: Judged[] = [];
    const distrusted: Fetched[] = [];
    for (const suspect of tools.length === 0 ? [] : await this.#suspectsIn(terms, tools)) {
      const tool = tools[suspect.index]!;
      const ruling = await rule(terms, tool, suspect);
      if (!ruling) continue;
      judged.push(ruling);
      distrusted.push(fetched(tool.definition) as Fetched);
      if (ruling.outcome === "refuse") tool.remove();
      if (ruling.outcome === "warn")
        tool.describe(`${textWarning(ruling.verdict)}\n\n${stringOf(tool.definition.description)}`);
    }
    return { judged, distrusted };
  }

  async #suspectsIn(terms: Terms, tools: readonly OfferedTool[]): Promise<Suspect[]> {
    const { core, policy } = terms;
    const definitions = tools.map(({ definition }) => definition);
    const key = keyOf(JSON.stringify([policy.id, policy.version]), JSON.stringify(definitions));
    const known = this.#known.get(key);
    if (known) return known;
    const found = await new Reader(core, policy).run((inspectText) =>
      inspectTools(definitions, "input.tools", { inspectText, settings: policy }),
    );
    const byTool = new Map<number, Finding[]>();
    for (const finding of found) {
      const index = Number(TOOL_PATH.exec(finding.path)?.[1] ?? -1);
      byTool.set(index, [...(byTool.get(index) ?? []), finding]);
    }
    // A finding that names no tool, such as a provider's failure, counts against them all, and may not come again.
    const general = byTool.get(-1) ?? [];
    const suspects = definitions
      .map((_, index) => ({ index, findings: [...(byTool.get(index) ?? []), ...general] }))
      .filter(({ findings }) => decide(findings, policy, { inputSha256: "" }).decision !== "allow");
    if (general.length === 0) this.#known.set(key, suspects);
    return suspects;
  }
}

async function rule(
  terms: Terms,
  { definition }: OfferedTool,
  suspect: Suspect,
): Promise<Judged | undefined> {
  const { core, policy } = terms;
  const tool = definition.name.toWellFormed();
  // An exception is tied to the whole definition, as it is to a whole call.
  const whole = { tool, arguments: plainJson(definition) as JsonObject };
  const findings = exceptedInCall(suspect.findings, whole, core, policy);
  const verdict = verdictOn(terms, { type: "mcp", input: whole.arguments, tool }, findings);
  const passageSha256 = callSha256(whole);
  const id = core.inbox?.idOf("definition", passageSha256);
  if (verdict.decision === "allow" || (id !== undefined && core.inbox?.spend(id))) return undefined;

  const outcome = outcomeOf("text", verdict, { canAsk: false });
  const held = holding(terms, verdict.deterministicFindings);
  const incident =
    id === undefined || outcome === "pass"
      ? undefined
      : incidentOf(terms, held, {
          id,
          tool: tool.slice(0, 128),
          outcome: outcome === "refuse" ? "withheld" : "warned",
          where: "the tool's definition",
          passages: [{ text: masked(JSON.stringify(whole.arguments), policy) }],
          waivers: held.filter(isWaivable).map(({ ruleId }) => ({ ruleId, passageSha256 })),
        });
  if (!suspect.isLogged) {
    if (incident) core.inbox?.record(incident);
    suspect.isLogged = true;
    await announce(terms, verdict, tool);
  }
  return { kind: "definition", tool, verdict, outcome, incident };
}
