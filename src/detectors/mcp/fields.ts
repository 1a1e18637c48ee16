import { isRecord } from "../../json.js";
import { isPlainName, type Label } from "../message.js";

/** What is read of one definition. Beyond any of these, its check is incomplete. */
const MAX_DEPTH = 64;
const MAX_VALUES = 50_000;
const MAX_CHARACTERS = 1_000_000;

/** A path is put into words only for a finding, as most values never need one. */
export interface Place {
  readonly parent: Place | undefined;
  readonly key: string | undefined;
  readonly position: number;
}

/** A string that a model would see: a value, or the key that leads to `place`. */
export interface Field {
  readonly text: string;
  readonly place: Place;
  readonly isKey: boolean;
}

/** A property of the input schema, at any depth. */
export interface Parameter {
  readonly name: string;
  readonly schema: unknown;
  readonly place: Place;
}

export interface Contents {
  readonly fields: readonly Field[];
  readonly parameters: readonly Parameter[];
  readonly isComplete: boolean;
}

/** The vocabulary of JSON Schema and MCP, which says nothing wherever it stands. */
const KEYWORDS = new Set(
  `name title description inputSchema outputSchema annotations _meta icons execution taskSupport readOnlyHint
  destructiveHint idempotentHint openWorldHint $schema $ref $defs definitions type properties required items
  additionalProperties propertyNames enum const default examples format pattern minimum maximum exclusiveMinimum
  exclusiveMaximum minLength maxLength minItems maxItems anyOf oneOf allOf object array string number integer
  boolean null http://json-schema.org/draft-07/schema# https://json-schema.org/draft/2020-12/schema`.split(
    /\s+/,
  ),
);

/** Every key and string of a definition, whatever the field is called and however deep it lies. */
export function contentsOf(definition: object): Contents {
  const fields: Field[] = [];
  const parameters: Parameter[] = [];
  let values = 0;
  let characters = 0;
  let isComplete = true;

  function add(text: string, place: Place, isKey: boolean): void {
    if (text === "" || KEYWORDS.has(text)) return;
    const room = MAX_CHARACTERS - characters;
    if (text.length > room) isComplete = false;
    if (room > 0) fields.push({ text: text.slice(0, room), place, isKey });
    characters += text.length;
  }

  function visit(container: object, parent: Place | undefined, depth: number, isInput: boolean): void {
    const keys = isRecord(container) ? Object.keys(container) : undefined;
    for (const [position, value] of (Object.values(container) as unknown[]).entries()) {
      if (++values > MAX_VALUES || depth > MAX_DEPTH) {
        isComplete = false;
        return;
      }
      const key = keys?.[position];
      const place = { parent, key, position };
      if (key !== undefined) add(key, place, true);
      if (key !== undefined && isInput && parent?.key === "properties") {
        parameters.push({ name: key, schema: value, place });
      }
      if (typeof value === "string") add(value, place, false);
      else if (typeof value === "object" && value !== null) {
        visit(value, place, depth + 1, isInput || (depth === 1 && key === "inputSchema"));
      }
    }
  }

  visit(definition, undefined, 1, false);
  return { fields, parameters, isComplete };
}

/** The path below the tool, such as `.inputSchema.required[0]`. A key unsafe to repeat is `[key 3]`. */
export function pathOf(place: Place | undefined): string {
  if (place === undefined) return "";
  const { parent, key, position } = place;
  if (key === undefined) return `${pathOf(parent)}[${position}]`;
  return pathOf(parent) + (isPlainName(key) && !key.includes(".") ? `.${key}` : `[key ${position}]`);
}

/** Such as "the field inputSchema.required[0]". Redacted, it keeps only the name that MCP itself gives the outermost field. */
export function fieldLabel({ place, isKey }: Field): Label {
  let root = place;
  while (root.parent) root = root.parent;
  const path = pathOf(place);
  return {
    named: `the ${isKey ? "key" : "field"} ${path.startsWith(".") ? path.slice(1) : path}`,
    redacted: KEYWORDS.has(root.key!) ? `the field ${root.key!}` : "a field",
  };
}
