import { styleText } from "node:util";
import type { Decision } from "../guard/verdict.js";

type Style = Parameters<typeof styleText>[0];

export const DECISION_STYLES = { block: "red", review: "yellow", allow: "green" } as const satisfies Record<
  Decision,
  Style
>;

/** Colours text for standard output, unless that is piped or colour is switched off. */
export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Text from outside, made unable to move the cursor, recolour the terminal or hide part of itself. */
export function printable(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\u{e0000}-\u{e0fff}]/gu, (character) =>
    character === "\t" ? " " : `\\u{${character.codePointAt(0)!.toString(16)}}`,
  );
}

/** JSON that is safe to print: it also escapes the controls that `JSON.stringify` lets through. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printError(message: string): void {
  for (const line of message.split("\n")) process.stderr.write(`error: ${printable(line)}\n`);
}

export function printWarning(message: string): void {
  process.stderr.write(`warning: ${printable(message)}\n`);
}

export function printNote(message: string | undefined): void {
  if (message !== undefined) process.stderr.write(`${printable(message)}\n`);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
