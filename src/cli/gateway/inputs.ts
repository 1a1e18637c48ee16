import { BartizanError, causeOf } from "../../errors.js";
import { readInput } from "../scan/inputs.js";

export const SAME_STORE = "If the proxy runs with BARTIZAN_DATA_DIR or BARTIZAN_DATABASE_URL, set the same";

export function invalid(problem: string): BartizanError {
  return new BartizanError("INVALID_SETTING", problem);
}

/** Never a prefix: a server writes both versions, and could make a short one fit either. */
export function hashOf(text: string, shownBy: string): string {
  const digits = /^(?:sha256:)?([\da-f]{64})$/i.exec(text.trim())?.[1];
  if (digits === undefined)
    throw invalid(
      `"${text}" is not a whole hash: expected sha256: and 64 hexadecimal digits, as \`${shownBy}\` shows it`,
    );
  return `sha256:${digits.toLowerCase()}`;
}

/** A file's text, or standard input's for `-`. */
export function textOf(path: string): Promise<string> {
  return readInput(path).catch((error: unknown) => {
    throw invalid(`${path}: ${causeOf(error)}`);
  });
}
