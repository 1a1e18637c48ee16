import { type Attributes, recordOf } from "../json.js";
import { isRecord } from "../../json.js";

/** Sets the member at a path or, without a value, removes it. */
export interface Change {
  readonly path: readonly string[];
  readonly value?: unknown;
}

/** The changes that make one value into another. Lists are replaced whole. */
export function changesBetween(from: unknown, to: unknown, path: readonly string[] = []): Change[] {
  if (Array.isArray(from) && Array.isArray(to)) {
    const isSame =
      from.length === to.length && from.every((item, at) => changesBetween(item, to[at]).length === 0);
    return isSame ? [] : [{ path, value: to }];
  }
  if (!isRecord(from) || !isRecord(to)) return from === to ? [] : [{ path, value: to }];
  const own = (record: Attributes, key: string): unknown =>
    Object.hasOwn(record, key) ? record[key] : undefined;
  return [...new Set([...Object.keys(from), ...Object.keys(to)])]
    .sort()
    .flatMap((key) => changesBetween(own(from, key), own(to, key), [...path, key]));
}

export function changed(root: unknown, { path: [key, ...rest], value }: Change): unknown {
  if (key === undefined) return value;
  const members = new Map(Object.entries(recordOf(root)));
  members.set(key, changed(members.get(key), { path: rest, value }));
  return Object.fromEntries([...members].filter(([, member]) => member !== undefined));
}
