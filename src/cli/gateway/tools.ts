import { approveCommand } from "../../gateway/gate/wording.js";
import { decide, versionsWith } from "../../gateway/pins/decide.js";
import { approvedOf, isHeld, isHidden, labelOf, type Pin, type Version } from "../../gateway/pins/pin.js";
import { SqlGateStore } from "../../gateway/sql-gate-store.js";
import { openStore } from "../../store/index.js";
import { counted, paint, print, printable, toJson } from "../terminal.js";
import { differenceLines } from "./difference.js";
import { hashOf, invalid, SAME_STORE } from "./inputs.js";

export interface ListOptions {
  readonly all?: boolean;
  readonly format: string;
}

async function withGateStore(work: (gateStore: SqlGateStore) => Promise<void>): Promise<void> {
  const store = await openStore();
  try {
    await work(new SqlGateStore(store, (text) => void process.stderr.write(`bartizan: ${text}\n`)));
  } finally {
    await store.close();
  }
}

async function pinsOf(gateStore: SqlGateStore, server: string): Promise<Pin[]> {
  const pins = await gateStore.pins(server);
  if (pins.length > 0) return pins.sort((one, other) => labelOf(one).localeCompare(labelOf(other), "en"));
  const known = await gateStore.servers();
  throw invalid(
    `no proxy named "${server}" has pinned anything here${known.length > 0 ? `; there are ${known.join(", ")}` : ""}. ${SAME_STORE}`,
  );
}

export function listCommand(only: string | undefined, { all = false, format }: ListOptions): Promise<void> {
  return withGateStore(async (gateStore) => {
    const servers = only === undefined ? await gateStore.servers() : [only];
    if (servers.length === 0)
      process.stderr.write(
        `Nothing is pinned yet. A proxy pins a server's tools when it first sees them. ${SAME_STORE}.\n`,
      );
    for (const server of servers) {
      const pins = await pinsOf(gateStore, server);
      const versions = pins
        .flatMap((pin) => pin.versions.map((version) => [pin, version] as const))
        .filter(([{ kind }, { status }]) => all || kind === "tool" || status !== "approved");
      if (format === "json") {
        for (const [{ kind, name, isGone }, { seenAt, ...version }] of versions)
          print(toJson({ server, kind, name, isGone, seenAt: new Date(seenAt).toISOString(), ...version }));
        continue;
      }
      const held = versions.filter(([, { status }]) => isHeld(status)).length;
      print(
        `${paint("bold", printable(server))}: ${counted(pins.filter(({ kind }) => kind === "tool").length, "tool")}, ${held} held`,
      );
      // What needs a decision comes last, where the terminal leaves it in view.
      for (const [pin, version] of versions.sort(([, a], [, b]) => urgencyOf(a) - urgencyOf(b)))
        printVersion(server, pin, version);
    }
  });
}

function urgencyOf({ status }: Version): number {
  return status === "approved" ? 0 : status === "monitored" ? 1 : 2;
}

function printVersion(server: string, pin: Pin, version: Version): void {
  const { status, hash, definition, findings, seenAt } = version;
  const colour = status === "approved" ? "green" : isHidden(status) ? "red" : "yellow";
  const name = printable(labelOf(pin)) + (pin.isGone ? " (no longer listed)" : "");
  if (status === "approved") {
    print(`  ${paint(colour, status)}  ${paint("dim", hash)}  ${name}`);
    return;
  }
  print(`\n  ${paint(colour, status)}  ${name}, first seen ${new Date(seenAt).toISOString().slice(0, 19)}Z`);
  for (const line of differenceLines(
    { approved: approvedOf(pin)?.definition, current: definition },
    findings,
  ))
    print(`    ${line}`);
  print(`    To accept it: ${printable(approveCommand(server, version))}`);
}

export function decideCommand(
  decision: "approve" | "reject",
  server: string,
  hashes: readonly string[],
): Promise<void> {
  const wanted = [...new Set(hashes.map((hash) => hashOf(hash, "bartizan tools list")))];
  return withGateStore(async (gateStore) => {
    const chosen = await decide(gateStore, server, decision, async () => {
      const pins = await pinsOf(gateStore, server);
      return wanted.flatMap((hash) => {
        const found = versionsWith(pins, hash);
        if (found.length === 0)
          throw invalid(`${server} has no version with the hash ${hash}; see bartizan tools list`);
        return found;
      });
    });
    const status = decision === "approve" ? "approved" : "rejected";
    for (const [pin, { hash }] of chosen) print(`${status}  ${hash}  ${printable(labelOf(pin))}`);
  });
}
