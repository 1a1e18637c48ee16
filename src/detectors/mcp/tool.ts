import { type Check, report } from "../check.js";
import type { Finding } from "../finding.js";
import { defineMessages, isPlainName, type Label, type Param } from "../message.js";

/** A tool as a server lists it. Fields beyond these, known or not, are read too. */
export interface ListedTool {
  readonly name: string;
  readonly description?: unknown;
  readonly annotations?: unknown;
}

/** What a check says about a tool, before it is given a place. */
export interface Sign extends Pick<Finding, "severity"> {
  readonly check: Check;
  /** Completes a sentence whose subject is the field, and ends with what to do. */
  readonly says: Param;
}

const say = defineMessages({ sign: "{subject} {says}.", partOfTool: "{part} of {tool}" });

export function toolLabel({ name }: ListedTool, index: number): Label {
  return {
    named: isPlainName(name) ? `tool ${name}` : `the tool at position ${index}`,
    redacted: "the tool",
  };
}

/** Such as "the name of tool search". */
export function partOf(tool: Label, part: Param): Param {
  return say.partOfTool({ part, tool });
}

export function findingOf({ check, severity, says }: Sign, subject: Param, path: string): Finding {
  return report(check, { severity, confidence: 0.85, message: say.sign({ subject, says }), path });
}

export function descriptionOf({ description }: { readonly description?: unknown }): string {
  return typeof description === "string" ? description : "";
}
