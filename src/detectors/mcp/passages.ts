import type { Span } from "../../text/index.js";
import type { Label } from "../message.js";
import { type Field, fieldLabel, pathOf } from "./fields.js";

/** Shorter strings are read together. That is cheaper, and finds an instruction split over the values of an enum. */
const SHORT = 48;

interface Part {
  readonly field: Field;
  readonly start: number;
  /** Whether offsets in the passage are also offsets in the string at the field's path. */
  readonly isVerbatim: boolean;
}

/** One text to inspect, made of one or more fields. */
export interface Passage {
  readonly text: string;
  readonly parts: readonly Part[];
}

export function passagesOf(fields: readonly Field[]): Passage[] {
  const standsAlone = ({ text, place }: Field): boolean =>
    text.length >= SHORT || (place.parent === undefined && place.key === "description");
  const short = fields.filter((field) => !standsAlone(field));
  return [
    ...fields.filter(standsAlone).map((field) => join([field])),
    ...(short.length > 0 ? [join(short)] : []),
  ];
}

function join(fields: readonly Field[]): Passage {
  const parts: Part[] = [];
  let text = "";
  for (const [at, field] of fields.entries()) {
    if (at > 0) text += continues(fields[at - 1]!, field) ? "\n" : "\n\n";
    const spelled = spellOut(field.text);
    parts.push({
      field,
      start: text.length,
      isVerbatim: !field.isKey && spelled.length === field.text.length,
    });
    text += spelled;
  }
  return { text, parts };
}

/** Items of one list may be one sentence. Other neighbours are set apart as paragraphs. */
function continues(previous: Field, field: Field): boolean {
  return field.place.key === undefined && field.place.parent === previous.place.parent;
}

/** A model reads `first_read_the_ssh_key` as words. What may be an encoding stays as it is. */
function spellOut(text: string): string {
  if (!/^[A-Za-z_-]+$/.test(text) || /[a-z][A-Z]{2,}[a-z][A-Z]/.test(text)) return text;
  return text.replace(/[_-]|(?<=[a-z])(?=[A-Z])/g, " ");
}

/** Where a stretch of a passage lies in the tool: in the field that it starts in. */
export function locate(
  { start, end }: Partial<Span>,
  { parts }: Passage,
  toolPath: string,
): { place: Partial<Span> & { path: string }; field: Label | string } {
  // Without offsets, a finding in joined fields can be pinned on the tool only.
  if (start === undefined && parts.length > 1) return { place: { path: toolPath }, field: "the definition" };
  const part = partAt(parts, start ?? 0);
  const hasOffsets = start !== undefined && end !== undefined && part.isVerbatim;
  const within = (offset: number): number => Math.min(offset - part.start, part.field.text.length);
  return {
    place: {
      path: toolPath + pathOf(part.field.place),
      ...(hasOffsets && { start: within(start), end: within(end) }),
    },
    field: fieldLabel(part.field),
  };
}

function partAt(parts: readonly Part[], offset: number): Part {
  let low = 0;
  for (let high = parts.length - 1; low < high;) {
    const middle = Math.ceil((low + high) / 2);
    if (parts[middle]!.start <= offset) low = middle;
    else high = middle - 1;
  }
  return parts[low]!;
}
