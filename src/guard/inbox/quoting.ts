import type { ToolCall } from "../../detectors/inputs.js";
import { findSensitive, redactAll } from "../../detectors/sensitive/index.js";
import type { Settings } from "../../detectors/settings.js";
import { readText, type Span } from "../../text/index.js";
import { namedGroundsOf } from "../enforcement.js";
import type { Incident, Quotation } from "./incident.js";

// What a person is shown of an input. None of it may reach the model.

const MAX_QUOTE = 600;
/** The dangerous part of a call may be its last, and the person must see what they allow. */
const MAX_ARGUMENTS = 16_000;
/** A secret is told by its label or its first line, which may lie outside what is shown. */
const MARGIN = 4096;
/** Where a call sends something is the very thing that the person must see. */
const SHOWN_CLASSES = new Set(["email", "phone", "bank_account"]);
const PLACE_KEY = /^(?:.*(?:path|file|url|uri)s?|file_?name|command|cmd|query|to)$/i;

function secretsIn(text: string, settings: Settings): Span[] {
  return findSensitive(text, settings).filter(({ dataClass }) => !SHOWN_CLASSES.has(dataClass));
}

/** A stretch of a text with its secrets masked, shortened to be read at a glance. */
export function masked(
  text: string,
  settings: Settings,
  { start, end }: Span = { start: 0, end: text.length },
  limit = MAX_QUOTE,
): string {
  const stop = Math.min(end, start + limit);
  const from = Math.max(0, start - MARGIN);
  const secrets = secretsIn(text.slice(from, stop + MARGIN), settings)
    .map((span) => ({
      start: Math.max(0, from + span.start - start),
      end: Math.min(stop, from + span.end) - start,
    }))
    .filter((span) => span.start < span.end);
  const part = text.slice(start, stop);
  const shown = redactAll(part, (current) => (current === part ? secrets : []));
  return shown.toWellFormed() + (end > stop ? ` … and ${end - stop} more characters` : "");
}

export function maskedArguments(call: ToolCall, settings: Settings): string {
  return masked(JSON.stringify(call.arguments), settings, undefined, MAX_ARGUMENTS);
}

export function quotationOf(text: string, span: Span, settings: Settings, where?: string): Quotation {
  const passage = text.slice(span.start, Math.min(span.end, span.start + 8 * MAX_QUOTE));
  const hidden = readText(passage)
    .readings.findLast(({ via }) => via.length > 0)
    ?.text.trim();
  const line = text.includes("\n") ? text.slice(0, span.start).split("\n").length : undefined;
  return {
    text: masked(text, settings, span),
    ...(hidden && hidden !== passage && { decoded: masked(hidden, settings) }),
    where,
    line,
  };
}

/** The file, address or command that a call names. */
export function placeOf(call: ToolCall | undefined, settings: Settings): string | undefined {
  const named = Object.entries(call?.arguments ?? {})
    .filter(([key]) => PLACE_KEY.test(key))
    .map(([, value]) =>
      [value]
        .flat()
        .filter((item) => typeof item === "string")
        .join(", "),
    )
    .find((text) => text !== "");
  return named && masked(named, settings);
}

/** An incident as a question's plain text. */
export function detailsOf(incident: Incident): string {
  const { subject, where, passages, arguments: args } = incident;
  const quoted = passages
    .slice(0, 3)
    .map(({ text, decoded, line, where: from = subject === "text" ? where : undefined }) => {
      const place = [from ?? "the text", line === undefined ? [] : `line ${line}`].flat().join(", ");
      return `In ${place}:\n> ${oneLine(text)}${decoded === undefined ? "" : `\nA model reads:\n> ${oneLine(decoded)}`}`;
    });
  const parts = [namedGroundsOf(incident), args === undefined ? [] : `Arguments: ${args}`, quoted].flat();
  return parts.join("\n\n").replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, "\uFFFD");
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}
