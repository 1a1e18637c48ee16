import { operationOf, statedCapabilities, verbOf, wordsOfName, type Verb } from "../../capabilities/index.js";
import { type Check, report } from "../../check.js";
import type { Finding } from "../../finding.js";
import type { JsonObject, ToolCall } from "../../inputs.js";
import type { Label } from "../../message.js";
import type { Settings } from "../../settings.js";
import { effectsOf } from "../../shell/index.js";
import { foreignIntents } from "../language/intents.js";
import { leavesOf, type Leaf } from "./leaves.js";
import { callLabel } from "./naming.js";
import { isCommandLeaf, readingsOf, valuesOf, type Value } from "./values.js";

/** A tool call, taken apart once for all the checks. */
export interface Call {
  readonly tool: string;
  readonly arguments: JsonObject;
  readonly path: string;
  readonly label: Label;
  /** Undefined when it cannot be told. Such a call is treated as one that changes something. */
  readonly verb: Verb | undefined;
  /** The word of the tool's name that may be its verb. */
  readonly verbWord: string | undefined;
  readonly resource: readonly string[];
  readonly leaves: readonly Leaf[];
  readonly readings: ReadonlyMap<Leaf, readonly string[]>;
  readonly commands: readonly Leaf[];
  readonly values: readonly Value[];
  /** False when the arguments are too many or too deep to read. */
  readonly complete: boolean;
}

/** From the least to the most harmful. A tool that has several capabilities is judged by the last. */
const BY_HARM: readonly Verb[] = ["read", "create", "update", "execute", "share", "send", "delete", "pay"];

function statedVerb(tool: string, settings: Settings, inferred: Verb | undefined): Verb | undefined {
  const verbs = statedCapabilities(tool, settings)?.map((capability) => capability.split(/[.:]/).at(-1)!);
  // `write` is any change, so the name may still say which.
  if (verbs === undefined || (verbs.includes("write") && inferred !== "read")) return inferred;
  return BY_HARM.findLast((verb) => verbs.some((word) => verbOf(word) === verb)) ?? inferred;
}

/** The verb of a tool that is named in another language. A guess never makes a call a mere read. */
function foreignVerb(word: string): Verb | undefined {
  const intents = word.length < 5 ? [] : foreignIntents(word.replace(/^ue/, "u"), true);
  return BY_HARM.findLast((verb) => verb !== "read" && intents.includes(verb));
}

/** Without the name of its server. */
export function toolNameOf({ tool }: Pick<ToolCall, "tool">): string {
  return tool.slice(-128).split("__").at(-1)!;
}

export function readCall(
  call: ToolCall,
  path: string,
  eventId: string | undefined,
  settings: Settings,
): Call {
  const operation = operationOf({ name: call.tool, arguments: call.arguments });
  const words = wordsOfName(toolNameOf(call));
  const foreign =
    operation.verb === undefined ? words.find((word) => foreignVerb(word) !== undefined) : undefined;
  const verb = statedVerb(call.tool, settings, operation.verb ?? foreignVerb(foreign ?? ""));
  const { leaves, complete } = leavesOf(call.arguments, path);
  const executes =
    verb === "execute" || operation.resource.some((word) => /^(?:database|db|sql)$/.test(word));
  const commands = leaves.filter((leaf) => isCommandLeaf(leaf, executes));
  const readings = new Map(leaves.map((leaf) => [leaf, readingsOf(leaf)]));

  const onlyLooks =
    verb === "execute" && commands.length > 0 && commands.every(({ text }) => effectsOf(text).isRoutine);
  return {
    tool: call.tool,
    arguments: call.arguments,
    path,
    label: callLabel(call.tool, path, eventId),
    verb: onlyLooks ? "read" : verb,
    verbWord: words.find((word) => verbOf(word) === verb) ?? foreign ?? words[0],
    resource: operation.resource,
    leaves,
    readings,
    commands,
    values: leaves.flatMap((leaf) => valuesOf(leaf, readings.get(leaf)!, executes)),
    complete,
  };
}

export type Grade = Pick<Finding, "severity" | "confidence">;
/** Where the default policy blocks, reviews, and only takes note. */
export const BLOCK: Grade = { severity: "high", confidence: 0.9 };
export const CRITICAL: Grade = { severity: "critical", confidence: 0.9 };
export const REVIEW: Grade = { severity: "medium", confidence: 0.8 };
export const NOTE: Grade = { severity: "low", confidence: 0.8 };

type Details = Pick<Finding, "message" | "origin"> & { readonly check: Check; readonly leaf?: Leaf };

export function findingOn(call: Call, grade: Grade, { check, leaf, origin, message }: Details): Finding {
  const path = leaf?.path ?? call.path;
  return report(check, { ...grade, message, path, tool: call.tool, ...(origin !== undefined && { origin }) });
}
