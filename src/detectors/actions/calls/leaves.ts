import { singular, wordsOfName } from "../../capabilities/index.js";
import type { JsonObject } from "../../inputs.js";
import type { Label } from "../../message.js";
import { commandLine } from "../../shell/index.js";
import { memberPath } from "./naming.js";

/** One string or number in a call's arguments. */
export interface Leaf {
  readonly text: string;
  readonly path: string;
  /** As a reason names it, such as `argument "to[1]"`. */
  readonly label: Label;
  /** The words of the nearest key, in the singular. */
  readonly key: readonly string[];
}

const MAX_LEAVES = 20_000;
const MAX_ARGUMENT_DEPTH = 64;
const MAX_SHOWN_PATH = 120;

/** The leaves in order, and whether that is all of them. */
export function leavesOf(args: JsonObject, callPath: string): { leaves: Leaf[]; complete: boolean } {
  const root = `${callPath}.arguments`;
  const leaves: Leaf[] = [];
  let visits = 0;
  let complete = true;

  const visit = (value: unknown, path: string, key: readonly string[], depth: number): void => {
    if (++visits > MAX_LEAVES || depth > MAX_ARGUMENT_DEPTH) {
      complete = false;
    } else if (typeof value === "string" || typeof value === "number") {
      const named = `argument "${path.slice(root.length, root.length + MAX_SHOWN_PATH).replace(/^\./, "")}"`;
      if (value !== "")
        leaves.push({ text: String(value), path, label: { named, redacted: "an argument" }, key });
    } else if (Array.isArray(value)) {
      // A command given word by word is still one command.
      if (isArgumentVector(key, value)) visit(commandLine(value as string[]), path, key, depth + 1);
      else for (const [at, item] of value.entries()) visit(item, `${path}[${at}]`, key, depth + 1);
    } else if (typeof value === "object" && value !== null) {
      for (const [at, [name, item]] of Object.entries(withCommandLine(value as JsonObject)).entries()) {
        visit(item, memberPath(path, name, at), wordsOfName(name.slice(0, 64)).map(singular), depth + 1);
      }
    }
  };
  visit(args, root, [], 0);
  return { leaves, complete };
}

function isWords(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

function isArgumentVector(key: readonly string[], value: unknown[]): boolean {
  return /^(?:command|cmd|argv)$/.test(key.join()) && isWords(value) && !value[0]?.includes(" ");
}

function withCommandLine(object: JsonObject): JsonObject {
  const { command, args } = object;
  if (typeof command !== "string" || !isWords(args)) return object;
  return { ...object, command: `${command} ${commandLine(args)}`, args: [] };
}
