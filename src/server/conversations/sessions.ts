import { LRUCache } from "lru-cache";
import { BartizanError } from "../../errors.js";
import type { Alerts } from "../../guard/alerts/sender.js";
import { keyOf } from "../../guard/conversation/cache.js";
import { CACHE_SIZE } from "../../guard/conversation/index.js";
import type { Core } from "../../guard/core.js";
import type { EvaluationResponse } from "../../guard/response.js";
import { createSession, type Session, type SessionOptions } from "../../guard/session/index.js";
import type { SessionStep } from "./request.js";

/** What a session and a step weigh beside their text, in characters. */
const SESSION_SIZE = 2048;
const STEP_SIZE = 256;

/**
 * The library's sessions, for clients that send all their steps with each request. A session is cached under a hash of
 * the steps that it has taken, so it catches up on what it has missed, and any instance gives the same verdict.
 */
export class Sessions {
  readonly #cache = new LRUCache<string, Follower>({ maxSize: CACHE_SIZE });

  constructor(private readonly core: Core) {}

  /** The verdict on the last step. */
  async judge(
    callerId: string,
    options: SessionOptions,
    steps: readonly SessionStep[],
  ): Promise<EvaluationResponse> {
    let key = keyOf(callerId, JSON.stringify(options));
    let size = SESSION_SIZE + (options.goal?.length ?? 0);
    const keys = steps.map((step) => {
      const json = JSON.stringify(step);
      size += STEP_SIZE + json.length;
      return (key = keyOf(key, json));
    });
    const known = keys.slice(0, -1).findLastIndex((prefix) => this.#cache.has(prefix)) + 1;
    const follower = this.#takeOut(keys[known - 1]) ?? new Follower(this.core, options);
    for (const step of steps.slice(known, -1)) await follower.catchUp(step);
    const verdict = await follower.take(steps.at(-1)!);
    this.#cache.set(key, follower, { size });
    return verdict;
  }

  /** So that no other request moves it on in the meantime. */
  #takeOut(key = ""): Follower | undefined {
    const follower = this.#cache.get(key);
    this.#cache.delete(key);
    return follower;
  }
}

class Follower {
  readonly #session: Session;
  #isCatchingUp = false;

  constructor(core: Core, options: SessionOptions) {
    const alerts: Alerts = {
      raise: (...alert) => {
        if (!this.#isCatchingUp) core.alerts?.raise(...alert);
      },
    };
    this.#session = createSession({ ...core, alerts }, options);
  }

  take(step: SessionStep): Promise<EvaluationResponse> {
    const given = <Step extends SessionStep>({ method: _, ...rest }: Step): Omit<Step, "method"> => rest;
    if (step.method === "record") return this.#session.record(given(step));
    return step.method === "read" ? this.#session.read(given(step)) : this.#session.check(given(step));
  }

  /** An earlier step has had its verdict and its alert. The session remembers it even if the provider fails. */
  async catchUp(step: SessionStep): Promise<void> {
    this.#isCatchingUp = true;
    try {
      await this.take(step);
    } catch (error) {
      if (!(error instanceof BartizanError)) throw error;
    } finally {
      this.#isCatchingUp = false;
    }
  }
}
