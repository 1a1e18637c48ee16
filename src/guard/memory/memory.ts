import { Run, type RunOptions } from "../../detectors/actions/index.js";
import type { Finding } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import type { Settings } from "../../detectors/settings.js";
import { isUntrusted, type Step } from "../../detectors/step.js";
import type { Restraint } from "../responses/restraints.js";

/** A call that has been traced through the run so far. */
export interface Traced {
  readonly findings: Finding[];
  /** Adds the call to the run, once it is known to go ahead. */
  readonly make: () => void;
  /** The step that a finding's `origin.path` lies in, to show the person. */
  readonly stepAt: (path: string) => Step | undefined;
}

/** What earlier processes of the same session left for this one. */
export interface Past {
  /** Oldest first, each with its time. */
  readonly steps: readonly Step[];
  readonly restraints: readonly Restraint[];
}

/** What a session remembers: in the process, in files between hook processes, or shared between proxies. */
export interface Memory {
  /** Takes in a step that is not a call. Gives a finding for whatever of it could not be kept. */
  add(step: Step): Finding[] | Promise<Finding[]>;
  /** Traces a call's values through what is remembered, and judges it by that. */
  trace(call: ToolCall, path: string, id?: string): Traced | Promise<Traced>;
  /** Only a memory that outlasts its process has these two. With `isWhole`, every step that is still kept. */
  past?(isWhole: boolean): Past;
  keepRestraint?(restraint: Restraint): void;
}

/** A run, with its steps at hand by the paths of their texts. Both share the same strings. */
export class IndexedRun extends Run {
  readonly #steps = new Map<string, Step>();

  readonly stepAt: Traced["stepAt"] = (path) => this.#steps.get(path);

  override add(step: Step): void {
    super.add(step);
    if (isUntrusted(step.event) && !this.isFull) this.#steps.set(`${step.path}.content`, step);
  }
}

/** The whole run, in this process. */
export class ProcessMemory implements Memory {
  readonly #run: IndexedRun;

  constructor(options: RunOptions, settings: Settings) {
    this.#run = new IndexedRun(options, settings);
  }

  add(step: Step): Finding[] {
    this.#run.add(step);
    return [];
  }

  trace(call: ToolCall, path: string, id?: string): Traced {
    return { ...this.#run.propose(call, path, id), stepAt: this.#run.stepAt };
  }
}
