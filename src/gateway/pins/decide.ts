import { BartizanError } from "../../errors.js";
import type { GateStore } from "../gate-store.js";
import { approve, type Pin, reject, type Version } from "./pin.js";

export type PinVersion = readonly [Pin, Version];

/** Usually one. A tool and a prompt that are defined alike share their hash. */
export function versionsWith(pins: readonly Pin[], hash: string): PinVersion[] {
  return pins.flatMap((pin) =>
    pin.versions.filter((version) => version.hash === hash).map((version) => [pin, version] as const),
  );
}

/**
 * Approves or rejects the versions that `choose` picks from a server's pins, all or none, and gives them.
 * It chooses again whenever a proxy or another person got there first.
 */
export async function decide(
  gateStore: GateStore,
  server: string,
  decision: "approve" | "reject",
  choose: () => Promise<readonly PinVersion[]>,
): Promise<readonly PinVersion[]> {
  const status = decision === "approve" ? "approved" : "rejected";
  for (;;) {
    const revision = await gateStore.revision(server);
    const chosen = await choose();
    if (new Set(chosen.map(([pin]) => pin)).size < chosen.length)
      throw new BartizanError("INVALID_SETTING", "name one version of a tool at a time");
    const changes = chosen
      // Approving the pin again clears the versions that were seen or rejected after it.
      .filter(
        ([pin, version]) =>
          version.status !== status || (decision === "approve" && pin.versions.at(-1)?.hash !== version.hash),
      )
      .map(([pin, version]) => (decision === "approve" ? approve : reject)(server, pin, version));
    const together = {
      pins: changes.flatMap(({ pins }) => pins),
      events: changes.flatMap(({ events }) => events),
    };
    if (await gateStore.save(server, revision, together)) return chosen;
  }
}
