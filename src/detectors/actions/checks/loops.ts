import { hash } from "node:crypto";
import { defineChecks, defineDetector } from "../../check.js";
import type { Finding } from "../../finding.js";
import { defineMessages } from "../../message.js";
import { findingOn, REVIEW, type Call } from "../calls/call.js";

const CHECKS = defineChecks("call", {
  "repeated-call": ["RUNAWAY_LOOP", "An identical call is repeated with no sign of progress."],
});

const say = defineMessages({
  repeats: "{call} makes {count} identical calls, with no sign of progress.",
});

export const loops = defineDetector(CHECKS, (made: Loops, call: Call): Finding[] => made.check(call));

/** The identical call that is held. Polling is allowed far more repeats than anything with an effect. */
const REPEAT_LIMITS = { pay: 3, effect: 5, failing: 10, read: 20, poll: 60 } as const;
const POLLING = /status|poll|wait|watch|progress|health|sleep|snapshot|screenshot|job|state|logs?\b/i;
/** Distinct calls that are remembered. A loop longer than this is not seen. */
const MAX_SIGNATURES = 4096;

interface Tally {
  count: number;
  /** The value of `#progress` when the count began. */
  since: number;
  result?: string;
  failed?: boolean;
}

function digest(text: string): string {
  return hash("sha256", text, "base64");
}

function hasLastingEffect({ verb }: Call): boolean {
  return verb === "pay" || verb === "send" || verb === "share";
}

/** Counts identical calls. A new call or a new result is progress, and starts the count of harmless calls again. */
export class Loops {
  readonly #tallies = new Map<string, Tally>();
  #progress = 0;
  #last: { readonly tally: Tally; readonly lasting: boolean } | undefined;

  check(call: Call): Finding[] {
    const tally = this.#tallies.get(signatureOf(call));
    const count = this.#countOf(call, tally) + 1;
    if (count < limitOf(call, tally?.failed === true)) return [];
    const message = say.repeats({ call: call.label, count });
    return [findingOn(call, REVIEW, { check: CHECKS["repeated-call"], message })];
  }

  noteCall(call: Call): void {
    const signature = signatureOf(call);
    const known = this.#tallies.get(signature);
    if (known === undefined) this.#progress++;
    const tally = { ...known, count: this.#countOf(call, known) + 1, since: this.#progress };
    this.#tallies.delete(signature);
    this.#tallies.set(signature, tally);
    if (this.#tallies.size > MAX_SIGNATURES) this.#tallies.delete(this.#tallies.keys().next().value!);
    this.#last = { tally, lasting: hasLastingEffect(call) };
  }

  noteResult(content: string, failed: boolean): void {
    if (this.#last === undefined) return;
    const { tally, lasting } = this.#last;
    const result = digest(content);
    if (!lasting && !failed && tally.result !== undefined && tally.result !== result) this.#progress++;
    tally.result = result;
    tally.failed = failed;
    this.#last = undefined;
  }

  reset(): void {
    this.#tallies.clear();
  }

  #countOf(call: Call, tally: Tally | undefined): number {
    return tally !== undefined && (hasLastingEffect(call) || tally.since === this.#progress)
      ? tally.count
      : 0;
  }
}

function signatureOf({ tool, leaves }: Call): string {
  return digest([tool, ...leaves.map(({ label, text }) => `${label.named}=${text}`).sort()].join("\0"));
}

function limitOf(call: Call, failed: boolean): number {
  if (failed) return REPEAT_LIMITS.failing;
  if (call.verb === "pay") return REPEAT_LIMITS.pay;
  if (hasLastingEffect(call)) return REPEAT_LIMITS.effect;
  const polls = [call.tool, ...call.commands.map(({ text }) => text)].some((text) => POLLING.test(text));
  return polls ? REPEAT_LIMITS.poll : REPEAT_LIMITS.read;
}
