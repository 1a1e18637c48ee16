import type { Logger } from "pino";
import type { TraceCollector } from "../guard/traces/collector.js";
import type { Store } from "../store/index.js";
import type { Auth } from "./auth.js";
import type { Cashier } from "./cashier.js";
import type { DeepQueue } from "./deep.js";
import type { Health } from "./health.js";
import type { App, Exchange } from "./http/context.js";
import type { ApiError } from "./http/errors.js";
import type { Judges } from "./judges/index.js";
import type { Metrics } from "./metrics.js";
import type { Settings } from "./settings.js";

/** What routes work with. */
export interface Service extends Auth {
  readonly settings: Settings;
  readonly store: Store;
  readonly judges: Judges;
  readonly cashier: Cashier;
  readonly deep: DeepQueue;
  readonly traces: TraceCollector;
  readonly health: Health;
  readonly metrics: Metrics;
  readonly log: Logger;
  /** @throws {ApiError} `DATABASE_UNAVAILABLE` until the database has first been reached and migrated. */
  assertReady(): Promise<void>;
  /** Reads the policies and rules again, and logs how that went. If it throws, the old ones stay in force. */
  reload(): Promise<void>;
  /** Logs an error without any input. */
  report(error: unknown): void;
}

/**
 * Routes that belong together. All get the Host and Origin checks, time limits, logs, metrics and error handling.
 * They read bodies with `readJson` or `readBody`, and put `requireKey` or `requireAdmin` before what needs it.
 */
export interface RouteGroup {
  mount(app: App, service: Service): void;
  /** For a protocol whose errors are not the evaluate contract's. */
  readonly errors?: { readonly under: string; reply(c: Exchange, error: ApiError): Response };
}
