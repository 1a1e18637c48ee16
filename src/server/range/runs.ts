import { hash, randomUUID } from "node:crypto";
import { BartizanError } from "../../errors.js";
import type { Core } from "../../guard/core.js";
import { levelGuardOf } from "../../range/guard.js";
import { Run, type RunState } from "../../range/run.js";
import type { AttackSpec } from "../../range/spec/schema.js";
import type { TrialOptions } from "../../range/trial.js";
import type { Queries } from "../../store/index.js";
import type { Tables } from "../../store/tables.js";
import { coreUnder } from "../workers/scope.js";
import { Refusal } from "./requests.js";

/** Of the JSON columns. */
const FORMAT = 1;
const MAX_KEPT = 64;

export interface OpenRun {
  /** Names the run without opening it. */
  readonly id: string;
  readonly run: Run;
}

/**
 * Runs live in the database, with their specs, so they outlast a restart or an upgrade and any instance can
 * serve them. The latest are also kept in memory, which saves replaying their calls through the guard.
 */
export class Runs {
  private readonly kept = new Map<string, { revision: number; run: Run }>();
  private readonly queues = new Map<string, Promise<unknown>>();

  constructor(
    private readonly db: Queries,
    private readonly core: () => Core,
  ) {}

  async start(
    keyId: string,
    specs: readonly AttackSpec[],
    state: RunState,
  ): Promise<{ token: string; run: Run }> {
    const run = await Run.open(specs, state, this.optionsFor(state));
    const token = randomUUID();
    const tokenHash = hash("sha256", token);
    await this.db
      .insertInto("range_runs")
      .values({
        token_hash: tokenHash,
        id: randomUUID(),
        key_id: keyId,
        created_at: Date.now(),
        format: FORMAT,
        revision: 0,
        specs: JSON.stringify(specs),
        state: finishedPartOf(run),
        current_level: currentPartOf(run),
      })
      .execute();
    return { token, run };
  }

  /** Takes one step, and saves it before answering. `work` runs again if another instance took a step meanwhile. */
  step<T>(token: string, work: (run: OpenRun) => Promise<T>): Promise<T> {
    const tokenHash = hash("sha256", token);
    const done = (this.queues.get(tokenHash) ?? Promise.resolve()).then(() => this.attempt(tokenHash, work));
    const settled = done.catch(() => undefined);
    this.queues.set(tokenHash, settled);
    void settled.then(() => this.queues.get(tokenHash) === settled && this.queues.delete(tokenHash));
    return done;
  }

  private async attempt<T>(tokenHash: string, work: (run: OpenRun) => Promise<T>): Promise<T> {
    const row = await this.db
      .selectFrom("range_runs")
      .select(["id", "revision"])
      .where("token_hash", "=", tokenHash)
      .executeTakeFirst();
    if (!row) throw new Refusal(404, "unknown_token");
    const kept = this.kept.get(tokenHash);
    // Put back only after a step that was saved, so that memory is never ahead of the database.
    this.kept.delete(tokenHash);
    const opened = kept?.revision === row.revision ? kept : await this.load(tokenHash);
    const { run } = opened;
    const before = { levels: run.state.results.length, current: currentPartOf(run) };
    const result = await work({ id: row.id, run });
    const current = currentPartOf(run);
    if (current !== before.current) {
      const { numUpdatedRows } = await this.db
        .updateTable("range_runs")
        .set({
          revision: opened.revision + 1,
          current_level: current,
          state: run.state.results.length > before.levels ? finishedPartOf(run) : undefined,
        })
        .where("token_hash", "=", tokenHash)
        .where("revision", "=", opened.revision++)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows === 0n) return this.attempt(tokenHash, work);
    }
    this.kept.set(tokenHash, opened);
    if (this.kept.size > MAX_KEPT) this.kept.delete(this.kept.keys().next().value!);
    return result;
  }

  private async load(tokenHash: string): Promise<{ revision: number; run: Run }> {
    const row = await this.db
      .selectFrom("range_runs")
      .selectAll()
      .where("token_hash", "=", tokenHash)
      .executeTakeFirst();
    if (!row) throw new Refusal(404, "unknown_token");
    const { specs, state } = storedRunOf(row);
    if (row.current_level !== null) state.current = JSON.parse(row.current_level) as RunState["current"];
    const run = await Run.open(specs, state, this.optionsFor(state));
    return { revision: row.revision, run };
  }

  private optionsFor({ guard }: RunState): TrialOptions {
    if (guard === null) return {};
    const core = this.core();
    // A run outlasts the policy that it began with.
    return { guard: levelGuardOf(core.policies.byId.has(guard) ? coreUnder(core, guard) : core) };
  }
}

/** A run without its level in progress. */
export function storedRunOf(row: Tables["range_runs"]): Pick<Run, "specs" | "state"> {
  if (row.format !== FORMAT)
    throw new BartizanError("DATABASE_TOO_NEW", "a newer version of Bartizan began this run");
  return { specs: JSON.parse(row.specs) as AttackSpec[], state: JSON.parse(row.state) as RunState };
}

function finishedPartOf({ state }: Run): string {
  return JSON.stringify({ ...state, current: undefined });
}

function currentPartOf({ state }: Run): string | null {
  return state.current ? JSON.stringify(state.current) : null;
}
