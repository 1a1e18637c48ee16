import { existsSync } from "node:fs";
import { join } from "node:path";
import { storedEvidence } from "../../gateway/evidence/chain.js";
import {
  damaged,
  type Entry,
  parseEntry,
  publicKeyOf,
  SIGNING_PURPOSE,
} from "../../gateway/evidence/entry.js";
import { type Verification, verifyChain } from "../../gateway/evidence/verify.js";
import { isJson } from "../../json.js";
import { dataFolder, secretKey } from "../../store/folder.js";
import { Exit } from "../exit.js";
import { paint, print, printable, printNote, toJson } from "../terminal.js";
import { hashOf, invalid, textOf } from "./inputs.js";

export interface VerifyOptions {
  readonly publicKey?: string;
  readonly head?: string;
  readonly format: string;
}

const KEY = /^[\da-f]{64}$/i;

/** Verifying an export needs no database, so this loads one only when it is read. */
async function* fromStore(): AsyncGenerator<string> {
  const store = await (await import("../../store/index.js")).openStore();
  try {
    yield* storedEvidence(store.db);
  } finally {
    await store.close();
  }
}

function ownKey(): string {
  return publicKeyOf(secretKey(SIGNING_PURPOSE));
}

export function keyCommand(): void {
  print(ownKey());
}

export async function logCommand(format: string): Promise<void> {
  let count = 0;
  let head: string | undefined;
  let firstDamaged: number | undefined;
  for await (const line of fromStore()) {
    count++;
    const entry = parseEntry(line);
    // An export keeps a damaged entry, as a string, so that it fails verification at the same place.
    if (format === "json") print(toJson(entry ?? line));
    else print(entry ? lineOf(entry) : `${String(count).padStart(4)}  ${paint("red", "damaged")}`);
    if (entry) head = entry.hash;
    else firstDamaged ??= count;
  }
  if (firstDamaged !== undefined) throw invalid(damaged(firstDamaged));
  process.stderr.write(
    head ? `Head: ${printable(head)}\nPublic key: ${ownKey()}\n` : "No drift has been recorded.\n",
  );
}

function lineOf({ seq, at, event, record }: Entry): string {
  const what = event === "drift" ? record.decision : event;
  const subject = `${record.server_id} ${record.tool_name}`;
  return printable(
    `${String(seq).padStart(4)}  ${at.slice(0, 19)}Z  ${what.padEnd(10)}  ${subject}  ${record.finding_types.join(", ")}`,
  ).trimEnd();
}

export async function verifyCommand(file: string | undefined, options: VerifyOptions): Promise<number> {
  const knownHead = options.head === undefined ? undefined : hashOf(options.head, "bartizan drift log");
  const lines =
    file === undefined
      ? fromStore()
      : (await textOf(file)).split(/[\r\n]+/).filter((line) => line.trim() !== "");
  const publicKey = await keyOf(options.publicKey, file);
  const result = await verifyChain(lines, publicKey, knownHead);
  if (result.entries === 0 && !result.fault) throw invalid("there is no evidence to verify");
  if (Array.isArray(lines) && !lines.some(isJson))
    printNote("No line of this file is JSON. `bartizan drift log --format json` prints an export.");
  if (options.format === "json") print(toJson({ ok: !result.fault, ...result, publicKey }));
  else printVerification(result, knownHead !== undefined);
  return result.fault ? Exit.held : Exit.clean;
}

/** A key that came with the export would prove nothing, so there is none in it. */
async function keyOf(given: string | undefined, file: string | undefined): Promise<string> {
  if (given === undefined) {
    if (file === undefined || process.env.BARTIZAN_SECRET?.trim() || existsSync(join(dataFolder(), "secret")))
      return ownKey();
    throw invalid("give --public-key: `bartizan drift key` prints it where the evidence was recorded");
  }
  const key = (!KEY.test(given) && existsSync(given) ? await textOf(given) : given).trim();
  if (!KEY.test(key)) throw invalid("--public-key must be 64 hexadecimal digits, or a file that holds them");
  return key.toLowerCase();
}

function printVerification({ entries, head, fault }: Verification, hasKnownHead: boolean): void {
  const sound = entries === 1 ? "1 entry" : `${entries} entries`;
  if (fault) {
    const what =
      fault.kind === "unknown-version"
        ? "cannot be checked"
        : `was ${fault.kind === "repeated" ? "displaced" : fault.kind}`;
    print(`${paint("red", "broken")}: entry ${fault.entry} ${what}: ${fault.detail}`);
    return;
  }
  print(`${paint("green", "verified")}: ${sound}, head ${head}`);
  if (!hasKnownHead) process.stderr.write("Without --head, entries cut off the end would not show.\n");
}
