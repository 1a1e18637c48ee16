import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { causeOf } from "../../errors.js";
import { openStore } from "../../store/index.js";
import { accountKeyOf, loginCommand } from "../../gateway/oauth/authorizer.js";
import { isHidden } from "../../gateway/pins/pin.js";
import { takeSnapshot, type Target } from "../../gateway/snapshot.js";
import { SqlGateStore } from "../../gateway/sql-gate-store.js";
import { type Entry, oauthOf } from "../entry.js";
import { isRefusal, launchOf } from "../launch.js";
import { accessTokenOf, loginObstacleOf, offersOAuth } from "../oauth.js";
import type { Machine } from "../places.js";
import { barePath, terminalPath } from "../search-path.js";
import type { Change } from "./plan.js";
import { withTerminalPath } from "./wrap.js";

interface Listing {
  readonly tools: number;
  /** How many tools and instructions the gateway keeps from the model. */
  readonly withheld: number;
}

export type Trial =
  /** `entry` is the one that worked, which may have been given a PATH. */
  | ({ readonly outcome: "works"; readonly entry: Entry } & Listing)
  /** It can be protected, and works once the user has run `command`. */
  | { readonly outcome: "needs-login"; readonly command: string }
  | { readonly outcome: "untried" | "signs-in" | "fails"; readonly reason: string };

const TOKEN_VARIABLE = "BARTIZAN_TRIAL_TOKEN";

/** Starts a new entry as an editor would, without the terminal's PATH, and lists the tools through the proxy. */
export async function tryLaunch(change: Change, machine: Machine, timeoutMs: number): Promise<Trial> {
  const { server, entry } = change;
  const isLocal = server.target.transport === "stdio";
  const launch = (candidate: Entry): ReturnType<typeof launchOf> =>
    launchOf(candidate, server, barePath(machine), machine);
  const attempt = async (candidate: Entry): Promise<Trial> => ({
    outcome: "works",
    entry: candidate,
    ...(await listThrough(launch(candidate).target, timeoutMs)),
  });

  /** The trial's proxy has a store of its own, so it is handed the token. */
  async function tryWithOAuth(direct: Target): Promise<Trial> {
    const account = accountKeyOf(change.record!.name, direct)!;
    const token = await accessTokenOf(account, machine);
    if (token !== undefined) {
      const args = [...entry.args!, "--bearer-env", TOKEN_VARIABLE];
      const { target } = launch({ ...entry, args, env: { ...entry.env, [TOKEN_VARIABLE]: token } });
      return { outcome: "works", entry, ...(await listThrough(target, timeoutMs)) };
    }
    const options = { headers: "url" in direct ? direct.headers : {}, scope: oauthOf(server.direct)?.scope };
    const reason = await loginObstacleOf(account, options, machine);
    return reason === undefined
      ? { outcome: "needs-login", command: loginCommand(account.name) }
      : { outcome: "signs-in", reason };
  }

  try {
    const { missing } = launch(entry);
    if (missing.length > 0) {
      // Whether a remote server can be proxied shows only by trying, but what a client prompts for is never here.
      const isSafe = isLocal || missing.every((reference) => reference.startsWith("${input:"));
      return {
        outcome: isSafe ? "untried" : "fails",
        reason: `${missing.join(", ")} has no value in this terminal`,
      };
    }
    const { target: direct } = launchOf(server.direct, server, "", machine);
    if ("url" in direct && accountKeyOf("", direct)) {
      const isAnonymous = !Object.keys(direct.headers ?? {}).some((name) =>
        /auth|key|token|cookie|secret/.test(name),
      );
      if (oauthOf(server.direct) ?? (isAnonymous && (await offersOAuth(direct.url))))
        return await tryWithOAuth(direct);
      return await attempt(entry).catch((error: unknown) => {
        if (!isAnonymous || !isRefusal(causeOf(error))) throw error;
        return tryWithOAuth(direct);
      });
    }
    const startedAt = Date.now();
    return await attempt(entry).catch((error: unknown) => {
      const couldBePath =
        isLocal && entry.env?.PATH === undefined && terminalPath(machine) !== barePath(machine);
      if (!couldBePath || Date.now() - startedAt >= timeoutMs) throw error;
      return attempt(withTerminalPath(entry, machine));
    });
  } catch (error) {
    const reason = causeOf(error).replace(/^Bartizan got no usable answer from \S+: /, "");
    return {
      outcome: "fails",
      reason: !isLocal && isRefusal(reason) ? "the server refused its credential" : reason,
    };
  }
}

/** Pins nothing: what a server lists can depend on its client, so the editor's first sight is the one to keep. */
async function listThrough(target: Target, timeoutMs: number): Promise<Listing> {
  const scratch = mkdtempSync(join(tmpdir(), "bartizan-trial-"));
  try {
    const env = { ...("env" in target && target.env), BARTIZAN_DATA_DIR: scratch, BARTIZAN_DATABASE_URL: "" };
    const { tools } = await takeSnapshot({ ...target, env }, timeoutMs);
    return { tools: tools.length, withheld: await countWithheld(scratch) };
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function countWithheld(dataFolder: string): Promise<number> {
  const store = await openStore({ BARTIZAN_DATA_DIR: dataFolder });
  try {
    const gateStore = new SqlGateStore(store);
    const [name] = await gateStore.servers();
    const pins = name === undefined ? [] : await gateStore.pins(name);
    return pins.filter(({ versions }) => versions.some(({ status }) => isHidden(status))).length;
  } finally {
    await store.close();
  }
}
