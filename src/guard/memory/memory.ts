import { Run, type RunOptions } from "../../detectors/actions/index.js";
import type { Finding } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import type { Settings } from "../../detectors/settings.js";
import type { Step } from "../../detectors/step.js";
import type { Restraint } from "../responses/restraints.js";

/** A call that has been traced through the run so far. */
export interface Traced {
  readonly findings: Finding[];
  /** Adds the call to the run, once it is known to go ahead. */
  readonly make: () => void;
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

/** The whole run, in this process. */
export class ProcessMemory implements Memory {
  readonly #run: Run;

  constructor(options: RunOptions, settings: Settings) {
    this.#run = new Run(options, settings);
  }

  add(step: Step): Finding[] {
    this.#run.add(step);
    return [];
  }

  trace(call: ToolCall, path: string, id?: string): Traced {
    return this.#run.propose(call, path, id);
  }
}
