import type { Logger } from "pino";
import type { Inbox } from "../guard/inbox/index.js";
import type { TraceCollector } from "../guard/traces/collector.js";
import type { Store } from "../store/index.js";
import type { Auth } from "./auth.js";
import type { DeepQueue } from "./deep.js";
import type { Health } from "./health.js";
import type { App, Exchange } from "./http/context.js";
import type { ApiError } from "./http/errors.js";
import type { ListenOptions } from "./http/listen.js";
import type { Metering } from "./metering.js";
import type { Metrics } from "./metrics.js";
import type { Operation } from "./operation.js";
import type { PoolSettings, Workers } from "./workers/index.js";
import type { PipelineSettings } from "./workers/setup.js";

/** What routes work with. */
export interface Service extends Auth {
  readonly settings: Settings;
  readonly store: Store;
  /** That of the data folder, for the console. It has no part in the service's verdicts. */
  readonly inbox: Inbox;
  readonly workers: Workers;
  readonly metering: Metering;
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
 */
export interface RouteGroup {
  /** Its part of the public API. */
  operations?(service: Service): Operation[];
  /** Pages, and routes that the OpenAPI document leaves out. They put `requireKey` or `requireAdmin` first. */
  mount?(app: App, service: Service): void;
  /** For a protocol whose errors are not the evaluate contract's. */
  readonly errors?: { readonly under: string; reply(c: Exchange, error: ApiError): Response };
}

export interface Settings extends ListenOptions, PoolSettings, PipelineSettings {
  /** The names under which clients reach the service, besides addresses and `localhost`. */
  readonly allowHost: readonly string[];
  /** Requests a minute, for a key with no limit of its own. */
  readonly rateLimit: number;
  readonly retentionDays: number;
  /** Refuses to judge, and keeps everything else running. */
  readonly disabled: boolean;
}
