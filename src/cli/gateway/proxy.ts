import { setImmediate } from "node:timers/promises";
import { causeOf } from "../../errors.js";
import { type Listening, serveHttp } from "../../gateway/front/http.js";
import { serveStdio } from "../../gateway/front/stdio.js";
import { accountKeyOf, TokenKeeper } from "../../gateway/oauth/authorizer.js";
import { Vault } from "../../gateway/oauth/vault.js";
import type { RelayOptions } from "../../gateway/relay/index.js";
import { SqlGateStore } from "../../gateway/sql-gate-store.js";
import { MEBIBYTE } from "../../gateway/wire/json.js";
import type { Mode } from "../../guard/envelope.js";
import { openStore, type Store } from "../../store/index.js";
import { sharedPassages } from "../../store/shared-passages.js";
import { pruneVerdicts, upgradeVerdicts } from "../../store/verdicts.js";
import { Exit } from "../exit.js";
import { coreOf, type PipelineOptions } from "../options.js";
import { followPolicies } from "../policy-reload.js";
import { printable, printError } from "../terminal.js";
import { checkName, type TargetOptions, targetOf } from "./target.js";

export interface ProxyOptions extends PipelineOptions, TargetOptions {
  readonly name: string;
  readonly mode: Mode;
  readonly listen?: Pick<Listening, "host" | "port">;
  readonly allowHost?: readonly string[];
  readonly timeout: number;
  readonly recheck: number;
  readonly maxMessageSize: number;
  readonly retentionDays: number;
}

const DAY_MS = 24 * 3_600_000;

export async function proxyCommand(command: readonly string[], options: ProxyOptions): Promise<number> {
  const { name: server, mode } = options;
  checkName(server, "--name");
  const target = targetOf(command, options);
  const listening = options.listen && {
    ...options.listen,
    allowedHosts: options.allowHost,
    token: process.env.BARTIZAN_PROXY_TOKEN?.trim(),
  };
  const stop = new Promise<void>((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      process.on(signal, () => {
        resolve();
      });
    }
  });
  const report = (text: string): void =>
    void process.stderr.write(`bartizan ${server}: ${printable(text)}\n`);
  // A client that has closed the log is no reason to stop guarding.
  process.stderr.on("error", () => undefined);
  const loaded = await coreOf(options);
  const store = await openStore();
  const { core, stop: stopFollowing } = await followPolicies(loaded, options, report);
  const gateStore = new SqlGateStore(store, report);
  const account = accountKeyOf(server, target);
  const authorizer = account && new TokenKeeper(new Vault(store), account);
  const relaying: RelayOptions = {
    core,
    server,
    gateStore,
    passages: sharedPassages(),
    mode,
    target: { ...target, authorizer },
    report,
    timeoutMs: 1000 * options.timeout,
    recheckMs: 1000 * options.recheck,
    maxBytes: MEBIBYTE * options.maxMessageSize,
  };
  const tidy = (): void => void prune(store, options.retentionDays).catch(() => undefined);
  tidy();
  setInterval(tidy, DAY_MS).unref();
  try {
    if (listening) {
      const front = await serveHttp(relaying, listening);
      report(`listening on ${front.url}`);
      await stop;
      await front.close();
      return Exit.clean;
    }
    const cause = await serveStdio(relaying, process.stdin, process.stdout, stop);
    if (cause !== undefined) printError(cause);
    return cause === undefined ? Exit.clean : Exit.error;
  } finally {
    await stopFollowing();
    await gateStore.flush().catch((error: unknown) => {
      report(`the last verdicts were not saved: ${causeOf(error)}`);
    });
    await authorizer?.settled();
    await store.close();
  }
}

async function prune(store: Store, days: number): Promise<void> {
  while (await pruneVerdicts(store.db, Date.now() - days * DAY_MS, "gateway")) await setImmediate();
  while (await upgradeVerdicts(store)) await setImmediate();
}
