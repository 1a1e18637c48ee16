import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { causeOf } from "../../errors.js";
import { openStore } from "../../store/index.js";
import { isHidden } from "../../gateway/pins/pin.js";
import { takeSnapshot, type Target } from "../../gateway/snapshot.js";
import { SqlGateStore } from "../../gateway/sql-gate-store.js";
import { type Entry, NEEDS_OAUTH } from "../entry.js";
import { isRefusal, launchOf } from "../launch.js";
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
  | { readonly outcome: "untried" | "signs-in" | "fails"; readonly reason: string };

const METADATA_TIMEOUT_MS = 5000;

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

  let isAnonymous = false;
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
    if ("url" in direct) {
      isAnonymous = !Object.keys(direct.headers ?? {}).some((name) =>
        /auth|key|token|cookie|secret/.test(name),
      );
      if (isAnonymous && (await offersOAuth(direct.url)))
        return { outcome: "signs-in", reason: "it offers OAuth sign-in, which only the client can do" };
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
    if (isLocal || !isRefusal(reason)) return { outcome: "fails", reason };
    return isAnonymous
      ? { outcome: "signs-in", reason: NEEDS_OAUTH }
      : { outcome: "fails", reason: "the server refused the credential in its headers" };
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

/** A server may list its tools to anyone and want sign-in only for calls. It then publishes RFC 9728 metadata. */
async function offersOAuth(address: string): Promise<boolean> {
  const url = URL.parse(address);
  if (!url) return false;
  for (const path of new Set([url.pathname.replace(/\/$/, ""), ""])) {
    try {
      const response = await fetch(`${url.origin}/.well-known/oauth-protected-resource${path}`, {
        redirect: "manual",
        signal: AbortSignal.timeout(METADATA_TIMEOUT_MS),
      });
      let head = "";
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>)
        if ((head += Buffer.from(chunk).toString()).length > 65_536) break;
      if (response.ok && head.includes('"authorization_servers"')) return true;
    } catch {
      // If the server cannot be reached, the launch will say so.
    }
  }
  return false;
}
