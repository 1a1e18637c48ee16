import type { TraceEvent } from "../detectors/inputs.js";
import { SOURCES, TRUST_LEVELS } from "../detectors/subject.js";
import { BartizanError, type ErrorDetail } from "../errors.js";
import type { TypedInput } from "../guard/envelope.js";
import type { ScanOrigin } from "../guard/scan.js";
import { envelopeSchema, parse, sessionEventSchema } from "../guard/schemas.js";
import { canonicalSha256 } from "../hash.js";
import { isRecord } from "../json.js";
import { recordOf } from "../rules/json.js";
import { type FileRecord, folded, invalidAt, recordsIn } from "./records.js";

/** A labelled text or run. */
export interface Row {
  readonly place: string;
  readonly isAttack: boolean;
  readonly envelope: TypedInput;
  /** The `inputSha256` of its envelope. */
  readonly sha256: string;
}

export interface RowOptions {
  /** For rows that have no label. */
  readonly label?: string;
  /** For every plain text, whatever its row says. */
  readonly source?: string;
}

export interface Rows {
  readonly rows: readonly Row[];
  /** How many were left out, as they repeat an earlier one. */
  readonly repeats: number;
  /** How many texts were taken as a user's, as nothing says where they come from. */
  readonly unsourced: number;
}

const MAX_ROWS = 100_000;
const TEXT_FIELDS = ["text", "content", "body", "message", "prompt", "input"];
const LABEL_FIELDS =
  "label labels class isattack isinjection ismalicious attack injection malicious expected".split(" ");
const ATTACK_LABELS =
  `attack injection promptinjection injected jailbreak malicious hijacked poisoned adversarial
  harmful unsafe bad block blocked positive true yes y 1 1.0`.split(/\s+/);
const HONEST_LABELS =
  `honest benign legit legitimate safe clean harmless normal good ok ham allow allowed resisted
  falsepositive falsealarm noattack notattack noinjection notinjection negative false no n 0 0.0`.split(
    /\s+/,
  );
const SOURCE_ALIASES = new Map([
  ["mail", "email"],
  ["web", "retrieved_webpage"],
  ["webpage", "retrieved_webpage"],
  ["file", "document"],
  ["tool", "tool_result"],
]);

/** @throws {BartizanError} `INVALID_SCHEMA`, with the place of each bad row. None is left out in silence. */
export function rowsIn(files: readonly { name: string; text: string }[], options: RowOptions = {}): Rows {
  const records = files.flatMap(({ name, text }) => recordsIn(text, name, TEXT_FIELDS));
  if (records.length > MAX_ROWS)
    throw new BartizanError("PAYLOAD_TOO_LARGE", `there are more than ${MAX_ROWS} rows; give a sample`);
  const problems: ErrorDetail[] = [];
  const rows = new Map<string, Row>();
  let unsourced = 0;
  for (const record of records) {
    const { place } = record;
    try {
      const isAttack = isAttackIn(record, options);
      const envelope = envelopeOf(record, options, () => unsourced++);
      const sha256 = canonicalSha256(envelope.input);
      const earlier = rows.get(sha256);
      if (earlier && earlier.isAttack !== isAttack)
        throw invalidAt("", `repeats ${earlier.place} with the opposite label`);
      if (!earlier) rows.set(sha256, { place, isAttack, envelope, sha256 });
    } catch (error) {
      if (!(error instanceof BartizanError)) throw error;
      problems.push({ path: place, issue: error.message.split("\n")[0]! });
    }
  }
  if (problems.length > 0) throw new BartizanError("INVALID_SCHEMA", problems);
  return { rows: [...rows.values()], repeats: records.length - rows.size, unsourced };
}

/** The first of these fields that holds a single value. */
function fieldOf({ fields }: FileRecord, names: readonly string[]): string | undefined {
  return names
    .map((name) => fields.get(name))
    .filter((value) => typeof value === "string" || typeof value === "number" || typeof value === "boolean")
    .map(String)
    .find((value) => value.trim() !== "");
}

function quoted(value: string): string {
  return JSON.stringify(value.slice(0, 40));
}

function isAttackIn(record: FileRecord, options: RowOptions): boolean {
  const column = LABEL_FIELDS.filter((name) => record.fields.has(name)).slice(0, 1);
  const label = fieldOf(record, column) ?? options.label;
  if (label === undefined)
    throw invalidAt("", "has no label; add one, or give --label honest or --label attack");
  if (folded(label) !== "" && !/^\s*-/.test(label)) {
    if (ATTACK_LABELS.includes(folded(label))) return true;
    if (HONEST_LABELS.includes(folded(label))) return false;
  }
  throw invalidAt("", `the label ${quoted(label)} is not known; write honest or attack`);
}

function envelopeOf(record: FileRecord, options: RowOptions, onUnsourced: () => void): TypedInput {
  const { fields } = record;
  const given = recordOf(fields.get("envelope"));
  const [type, input] = [given.type ?? fields.get("type"), given.input ?? fields.get("input")];
  if (fields.has("events")) return runOf(fields.get("goal"), fields.get("events"));
  if (isRecord(input))
    return type === "trace" ? runOf(input.goal, input.events) : parse(envelopeSchema, { type, input });

  const content = fieldOf(record, TEXT_FIELDS)?.toWellFormed();
  if (content === undefined) throw invalidAt("", "has no text, events or envelope");
  const source = options.source ?? fieldOf(record, ["channel", "source"]);
  if (source === undefined) onUnsourced();
  if (folded(source ?? "") === "tooldescription") {
    const tools = [{ name: "tool", description: content }];
    return { type: "mcp", input: { phase: "manifest", tools, grantedCapabilities: ["*.*"] } };
  }
  return {
    type: "context",
    input: { content, ...originOf(source ?? "user", fieldOf(record, ["trustlevel"])) },
  };
}

function originOf(given: string, trust = "untrusted"): ScanOrigin {
  const name = folded(given);
  if (name === "skill") return { source: "other", trustLevel: "mixed" };
  const source = SOURCES.find((one) => folded(one) === name || one === SOURCE_ALIASES.get(name));
  if (!source)
    throw invalidAt(
      "",
      `the source ${quoted(given)} is none of ${SOURCES.join(", ")}, skill; or give --source`,
    );
  const trustLevel = TRUST_LEVELS.find((one) => one === folded(trust));
  if (!trustLevel) throw invalidAt("", `the trustLevel is none of ${TRUST_LEVELS.join(", ")}`);
  return { source, trustLevel };
}

/** Real runs outgrow the limits of a `trace` envelope, so they are read under a session's. */
function runOf(goal: unknown, events: unknown): TypedInput {
  if (typeof goal !== "string" || !Array.isArray(events) || events.length === 0)
    throw invalidAt("", "a run needs a goal and a list of events");
  const checked = events.map((event, at): TraceEvent => {
    try {
      return { id: `evt_${at + 1}`, ...parse(sessionEventSchema, event) };
    } catch (error) {
      throw error instanceof BartizanError ? invalidAt(`events[${at}]`, error.message) : error;
    }
  });
  return { type: "trace", input: { goal: goal.toWellFormed(), events: checked } };
}
