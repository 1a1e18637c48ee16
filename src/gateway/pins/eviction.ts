import { MAX_LISTED } from "../wire/pages.js";
import type { Kind, Pin } from "./pin.js";

/** How many pins are kept for addresses that a complete listing no longer has. */
export const MAX_UNLISTED = 1000;

/**
 * A server may list new addresses every day, one for each file or ticket. Losing such a pin gives it nothing that
 * a new address would not. A tool or a prompt is different: clients remember their permissions by its name.
 */
export function isEvictable(kind: Kind): boolean {
  return kind === "resource" || kind === "template";
}

/** The oldest pins of one kind that are over the limit, leaving those that are listed or that a person decided on. */
export function overLimit(
  pins: Iterable<Pin>,
  kind: Kind,
  listed: ReadonlySet<string>,
  isComplete: boolean,
): Pin[] {
  if (!isEvictable(kind)) return [];
  const seenAt = ({ versions }: Pin): number => versions.at(-1)?.seenAt ?? 0;
  return [...pins]
    .filter((pin) => pin.kind === kind && !listed.has(pin.name))
    .filter(({ versions }) => !versions.some(({ status, isExplicit }) => status === "rejected" || isExplicit))
    .sort((one, other) => seenAt(one) - seenAt(other))
    .slice(0, -(isComplete ? MAX_UNLISTED : MAX_LISTED));
}
