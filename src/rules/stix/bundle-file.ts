import { readFileSync, statSync } from "node:fs";
import { causeOf, type ErrorDetail } from "../../errors.js";
import { isRecord } from "../../json.js";

const MAX_BYTES = 128 * 1024 * 1024;

export interface Bundle {
  readonly file: string;
  readonly objects: readonly unknown[];
}

/**
 * Reads a STIX bundle, a TAXII envelope, or one object alone. Undefined if the path is something else, and
 * without objects if it was meant for one and its problem has been noted.
 */
export function readBundle(file: string, problems: ErrorDetail[]): Bundle | undefined {
  const unread = (issue: string): Bundle => {
    problems.push({ path: file, issue });
    return { file, objects: [] };
  };
  let text: string;
  try {
    const stats = statSync(file);
    if (stats.isDirectory() || /\.ya?ml$/i.test(file)) return undefined;
    if (stats.size > MAX_BYTES) return unread(`the file is larger than ${MAX_BYTES} bytes`);
    text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    return unread(causeOf(error));
  }

  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    if (!/\.json$/i.test(file) && !/^\s*[[{]\s*["{]/.test(text)) return undefined;
    const offset = /position (\d+)/.exec(causeOf(error))?.[1];
    const where = offset === undefined ? "" : ` on line ${text.slice(0, Number(offset)).split("\n").length}`;
    return unread(text.trim() === "" ? "the file is empty" : `invalid JSON${where}`);
  }
  if (isRecord(json) && json.type === "x-atr-rule") return { file, objects: [json] };
  const objects = isRecord(json) ? (json.objects ?? (json.type === "bundle" ? [] : undefined)) : json;
  if (objects === undefined) return undefined;
  return Array.isArray(objects) && objects.length > 0
    ? { file, objects }
    : unread("holds no list of STIX objects");
}
