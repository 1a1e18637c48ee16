import canonicalize from "canonicalize";
import { canonicalSha256 } from "../hash.js";
import { isRecord } from "../json.js";

export type Json = Readonly<Record<string, unknown>>;

/** A tool as its server lists it, with every field. It must be plain JSON of bounded depth. */
export interface Definition extends Json {
  readonly name: string;
}

export const isJsonObject: (value: unknown) => value is Json = isRecord;

/** The value if it is an object, and otherwise an empty one. */
export function objectOf(value: unknown): Json {
  return isJsonObject(value) ? value : {};
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** `sha256:` and the hexadecimal SHA-256 of a value's RFC 8785 form. */
export function digestOf(value: object): string {
  return `sha256:${canonicalSha256(value)}`;
}

export function isSameJson(one: unknown, other: unknown): boolean {
  return one === other || canonicalize(one) === canonicalize(other);
}

/** The three fields that Interlock hashes, with its defaults. */
export function surfaceOf(tool: Definition): { name: string; description: unknown; inputSchema: unknown } {
  const isFilled = (schema: unknown): boolean => Object.keys(schema ?? {}).length > 0;
  return {
    name: tool.name,
    description: tool.description ?? "",
    inputSchema: [tool.inputSchema, tool.input_schema].find(isFilled) ?? {},
  };
}

/** The hash that drift records carry. It does not cover titles, annotations or the output schema. */
export function surfaceHash(tool: Definition): string {
  return digestOf(surfaceOf(tool));
}

/** The hash that pins and approvals name. It covers every field, and is the surface hash if there are no others. */
export function definitionHash(tool: Definition): string {
  return digestOf({ ...tool, ...surfaceOf(tool) });
}
