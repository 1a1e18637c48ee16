import { type Core, type GuardOptions, loadCore, warningsOf } from "../guard/core.js";
import { type ProviderFlags, providerOf } from "../guard/provider-flags.js";
import { durableAlerts } from "../store/alerts.js";
import { localInbox } from "../store/inbox.js";
import type { FailLevel } from "./exit.js";
import { printWarning } from "./terminal.js";

export type PipelineOptions = Omit<GuardOptions, "provider"> & ProviderFlags;

/** The flags of every command that judges something. */
export interface JudgingOptions extends PipelineOptions {
  readonly failOn: FailLevel;
  readonly verbose?: boolean;
}

export async function coreOf(options: PipelineOptions): Promise<Core> {
  const core = await loadCore({ ...options, provider: await providerOf(options) });
  for (const warning of warningsOf(core)) printWarning(warning);
  return { ...core, inbox: localInbox(), alerts: durableAlerts() };
}
