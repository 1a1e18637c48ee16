import { BartizanError } from "../../errors.js";
import type { Mode } from "../../guard/envelope.js";
import type { ProviderFlags } from "../../guard/provider-flags.js";

export interface HookOptions extends ProviderFlags {
  readonly mode: Mode;
  /** A policy's id, or the path of its file. */
  readonly policy?: string;
  readonly rules?: readonly string[];
}

const MAX_TEXT = 4 * 2 ** 20;

/** @throws {BartizanError} `PAYLOAD_TOO_LARGE` */
export function withinLimit(text: string): string {
  if (text.length <= MAX_TEXT) return text;
  throw new BartizanError("PAYLOAD_TOO_LARGE", "it is longer than 4 million characters");
}
