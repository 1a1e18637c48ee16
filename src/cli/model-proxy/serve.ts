import { setImmediate } from "node:timers/promises";
import { allowedClasses } from "../../detectors/output/allowed-classes.js";
import { BartizanError, causeOf } from "../../errors.js";
import { SqlGateStore } from "../../gateway/sql-gate-store.js";
import { MEBIBYTE } from "../../gateway/wire/json.js";
import type { Mode } from "../../guard/envelope.js";
import type { Policy } from "../../guard/policy/policy.js";
import { DOOR, startModelProxy } from "../../integrations/model-proxy/index.js";
import { tamperingCheck } from "../../integrations/model-proxy/tampering.js";
import { isPlainName } from "../../detectors/message.js";
import { openStore } from "../../store/index.js";
import { pruneVerdicts } from "../../store/verdicts.js";
import { thisMachine } from "../editors/person.js";
import { Exit } from "../exit.js";
import { coreOf, type PipelineOptions } from "../options.js";
import { followPolicies } from "../policy-reload.js";
import { printable } from "../terminal.js";

export interface ModelProxyFlags extends PipelineOptions {
  readonly upstream: string;
  readonly listen: { readonly host?: string; readonly port: number };
  readonly mode: Mode;
  readonly allowedData?: string;
  readonly allowHost?: readonly string[];
  readonly maxBodySize: number;
  readonly retentionDays: number;
}

const DAY_MS = 24 * 3_600_000;
/** For the replies that are under way when it is told to stop. A second signal ends it at once. */
const GRACE_MS = 10_000;

export async function modelProxyCommand(flags: ModelProxyFlags): Promise<number> {
  const report = (text: string): void =>
    void process.stderr.write(`bartizan model-proxy: ${printable(text)}\n`);
  process.stderr.on("error", () => undefined);
  const loaded = await coreOf(flags);
  const allowedDataClasses = dataClassesOf(flags.allowedData, loaded.policies.chosen);
  const store = await openStore();
  const { core, stop: stopFollowing } = await followPolicies(loaded, flags, report);
  const records = new SqlGateStore(store, report);
  try {
    const proxy = await startModelProxy({
      ...flags.listen,
      upstream: flags.upstream,
      allowedHosts: flags.allowHost,
      maxBytes: MEBIBYTE * flags.maxBodySize,
      report,
      guard: {
        core,
        mode: flags.mode,
        allowedDataClasses,
        objections: tamperingCheck(core, thisMachine(), flags),
        // It fails for as long as verdicts cannot be saved, so that no turn goes unrecorded for long.
        ready: () => records.revision(""),
        onVerdict(response, name) {
          const tool = name !== undefined && isPlainName(name) ? name : undefined;
          records.log({ door: DOOR, tool, response });
          const { decision, riskCodes } = response;
          if (decision !== "allow") report(`${decision}${tool ? ` ${tool}` : ""} (${riskCodes.join(", ")})`);
        },
      },
    });
    const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
    const prune = async (): Promise<void> => {
      while (await pruneVerdicts(store.db, Date.now() - flags.retentionDays * DAY_MS, DOOR))
        await setImmediate();
    };
    const tidy = (): void => void prune().catch(() => undefined);
    tidy();
    setInterval(tidy, DAY_MS).unref();
    report(`listening on ${proxy.url}, in front of ${new URL(flags.upstream).origin}`);
    await stopped;
    await proxy.close(GRACE_MS);
    return Exit.clean;
  } finally {
    await stopFollowing();
    await records.flush().catch((error: unknown) => {
      report(`the last verdicts were not saved: ${causeOf(error)}`);
    });
    await store.close();
  }
}

function dataClassesOf(list: string | undefined, policy: Policy): string[] | undefined {
  const names = list?.split(",").map((name) => name.trim());
  const unknown = names?.find((name) => name !== "none" && allowedClasses([name], policy).size === 0);
  if (unknown !== undefined)
    throw new BartizanError("INVALID_SETTING", `--allowed-data: "${unknown}" is not a data class`);
  return names;
}
