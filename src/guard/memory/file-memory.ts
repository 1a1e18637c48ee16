import { hash } from "node:crypto";
import { recallKeysOf, type RunOptions } from "../../detectors/actions/index.js";
import type { Finding } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import type { Settings } from "../../detectors/settings.js";
import { isUntrusted, type Step } from "../../detectors/step.js";
import { canonicalSha256 } from "../../hash.js";
import type { Restraint } from "../responses/restraints.js";
import { EncryptedLog, keyedHash, type Line, type LogFolder } from "./encrypted-log.js";
import { type Entry, entryOf, saidLog } from "./entries.js";
import { IndexedRun, type Memory, type Past, type Traced } from "./memory.js";
import { Passages } from "./passages.js";

const KIB = 1024;
/** Longer arguments are kept as a digest. */
const MAX_ARGUMENTS = 2 * KIB;
/** A call is judged by this many characters of the user's newest messages. The newest of all is always whole. */
const MAX_SAID = 32 * KIB;
/** So many of the newest steps, and characters of the newest text, are replayed for every call. */
const RECENT_STEPS = 24;
const RECENT_TEXT = 16 * KIB;
/** A loop is followed back through so many steps, and so many are replayed for the trace and behavioral rules. */
const LOOP_STEPS = 160;
/** Identical calls from before those, which still count where each has a lasting effect. */
const OLDER_REPEATS = 4;
/** The start of a result tells whether its call failed. */
const HEAD = 80;
const TOOL_TAG = 6;

/**
 * The memory of a session whose every step is a process of its own, as a hook's is. Steps are kept in encrypted files,
 * and each call is judged in a run that is rebuilt from them: all of a short session, and of a long one the newest
 * steps and those that bear on the call.
 */
export class FileMemory implements Memory {
  readonly #passages: Passages;
  readonly #said: EncryptedLog;
  /** Calls, and results without their text. */
  readonly #steps: EncryptedLog;
  readonly #restraints: EncryptedLog;

  constructor(
    private readonly folder: LogFolder,
    private readonly options: RunOptions,
    private readonly settings: Settings,
  ) {
    this.#passages = new Passages(folder);
    this.#said = saidLog(folder);
    this.#steps = new EncryptedLog(folder, "steps", 256 * KIB);
    this.#restraints = new EncryptedLog(folder, "restraints", 256 * KIB);
  }

  add(step: Step): Finding[] {
    const { event, call } = step;
    const entry = entryOf({ ...step, call: call && shortened(call) });
    if (!isUntrusted(event)) {
      (event.kind === "model_message" ? this.#steps : this.#said).add([{ text: JSON.stringify(entry) }]);
      return [];
    }
    if (event.content) this.#passages.add(entry);
    const stub: Step = { event: { ...event, content: stubOf(event.content ?? "") }, path: step.path };
    this.#steps.add([{ text: JSON.stringify({ ...entry, step: stub }) }]);
    return [];
  }

  trace(call: ToolCall, path: string, id?: string): Traced {
    const keys = recallKeysOf(call, this.settings);
    const tag = this.#tagOf(call);
    const entries = new Map(
      [...this.#newestSaid(), ...this.#stepsFor(call, tag)].map((entry) => [entry.id, entry]),
    );
    const recalled = this.#passages.recall(() => keys, { newest: RECENT_TEXT });
    // A loop shows in results that stay the same, so a result that is replayed whole stands for its twins too.
    const whole = new Map(recalled.map(({ step }) => [stubOf(step.event.content ?? ""), step]));
    for (const entry of entries.values()) {
      const twin = isUntrusted(entry.step.event) && whole.get(entry.step.event.content ?? "");
      if (twin && twin.event.tool === entry.step.event.tool) entries.set(entry.id, { ...entry, step: twin });
    }
    for (const entry of recalled) entries.set(entry.id, entry);

    const run = new IndexedRun(this.options, this.settings);
    const ordered = [...entries.values()].sort((one, other) => one.time - other.time);
    for (const [at, { step }] of ordered.entries())
      run.add({ ...step, event: { ...step.event, id: undefined }, path: `input.events[${at}]` });
    const { findings, targets } = run.propose(call, path, id);
    return {
      findings: [...findings, ...this.#passages.findings(targets(), keys.destinations, path)],
      stepAt: run.stepAt,
      make: () => {
        const entry = entryOf({ event: { kind: "tool_call", ...shortened(call) }, path });
        this.#steps.add([{ tag, text: JSON.stringify(entry) }]);
      },
    };
  }

  past(isWhole: boolean): Past {
    const steps = entriesIn(this.#steps.lines().slice(isWhole ? 0 : -LOOP_STEPS));
    const said = this.#newestSaid().filter(({ time }) => isWhole || time >= (steps[0]?.time ?? 0));
    return {
      steps: [...said, ...steps]
        .sort((one, other) => one.time - other.time)
        .map(({ time, step: { event } }, at) => ({
          event: { ...event, timestamp: new Date(time).toISOString() },
          path: `input.events[${at}]`,
        })),
      restraints: parsed<Restraint>(this.#restraints.lines()),
    };
  }

  keepRestraint(restraint: Restraint): void {
    this.#restraints.add([{ text: JSON.stringify(restraint) }]);
  }

  #tagOf(call: ToolCall): string {
    const { key } = this.folder;
    return keyedHash(key, call.tool, TOOL_TAG) + keyedHash(key, canonicalSha256(call), 10);
  }

  #newestSaid(): Entry[] {
    const lines = this.#said.lines();
    let [first, size] = [lines.length, 0];
    while (first > 0 && size <= MAX_SAID) size += lines[--first]!.text.length;
    return entriesIn(lines.slice(first));
  }

  /** The newest steps, all those since this call was last repeated, and the first use of its tool. */
  #stepsFor(call: ToolCall, tag: string): Entry[] {
    const lines = this.#steps.lines();
    const loopStart = lines.findIndex((line, at) => line.tag === tag && at >= lines.length - LOOP_STEPS);
    const start = Math.max(0, Math.min(lines.length - RECENT_STEPS, loopStart === -1 ? Infinity : loopStart));
    const older = lines.slice(0, start);
    const firstUse = older.filter((line) => line.tag.startsWith(tag.slice(0, TOOL_TAG))).slice(0, 1);
    const repeats = older.filter((line) => line.tag === tag).slice(-OLDER_REPEATS);
    return [...firstUse, ...repeats, ...lines.slice(start)].flatMap((line) =>
      entriesIn([line]).map((entry) =>
        // Its arguments may have been too long to keep.
        line.tag === tag
          ? { ...entry, step: { ...entry.step, event: { ...entry.step.event, ...call } } }
          : entry,
      ),
    );
  }
}

export function shortened(call: ToolCall): ToolCall {
  const json = JSON.stringify(call.arguments);
  if (json.length <= MAX_ARGUMENTS) return call;
  const short = Object.entries(call.arguments).filter(
    ([, value]) => JSON.stringify(value).length <= MAX_ARGUMENTS / 8,
  );
  return {
    tool: call.tool,
    arguments: { ...Object.fromEntries(short.slice(0, 8)), digest: hash("sha256", json) },
  };
}

function stubOf(content: string): string {
  return content.length <= HEAD
    ? content
    : `${content.slice(0, HEAD).toWellFormed()} ${hash("sha256", content).slice(0, 12)}`;
}

function parsed<T>(lines: readonly Line[]): T[] {
  return lines.filter(({ text }) => text.length > 0).map(({ text }) => JSON.parse(text.toString()) as T);
}

const entriesIn = parsed<Entry>;
