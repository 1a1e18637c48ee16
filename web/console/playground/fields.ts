import { messageOf } from "../api.js";
import type { About } from "../types.js";
import type { Type } from "./examples.js";

export interface Field {
  /** In the input, as `name` or `name.name`. */
  readonly path: string;
  readonly label: string;
  /** A `list` is items between commas, and an array holds the choices. */
  readonly kind: "line" | "list" | "text" | "json" | readonly string[];
  /** The MCP phase that alone has it. */
  readonly phase?: string;
}

/** What is typed into each field, by its path. */
export type Draft = Readonly<Partial<Record<string, string>>>;

export function fieldsOf(type: Type, { sources, trustLevels, destinations }: About["choices"]): Field[] {
  const content: Field = { path: "content", label: "Content", kind: "text" };
  const granted: Field = {
    path: "grantedCapabilities",
    label: "Granted capabilities, between commas",
    kind: "list",
  };
  const byType: Record<Type, Field[]> = {
    context: [
      content,
      { path: "source", label: "Source", kind: sources },
      { path: "trustLevel", label: "Trust", kind: trustLevels },
      { path: "intendedUse", label: "Intended use (optional)", kind: "line" },
    ],
    action: [
      { path: "userIntent", label: "What the user asked for", kind: "line" },
      { path: "context", label: "What the agent has read (JSON, optional)", kind: "json" },
      { path: "proposedAction.tool", label: "Tool", kind: "line" },
      { path: "proposedAction.arguments", label: "Arguments (JSON)", kind: "json" },
      granted,
    ],
    output: [
      content,
      { path: "destination.kind", label: "Destination", kind: destinations },
      { path: "destination.identifier", label: "Its address (optional)", kind: "line" },
      { path: "allowedDataClasses", label: "Allowed data classes, between commas", kind: "list" },
    ],
    mcp: [
      { path: "phase", label: "Phase", kind: ["manifest", "runtime_output"] },
      { path: "tools", label: "Tools (JSON)", kind: "json", phase: "manifest" },
      { path: "tool", label: "Tool", kind: "line", phase: "runtime_output" },
      { ...content, phase: "runtime_output" },
      granted,
    ],
    trace: [
      { path: "goal", label: "What the user asked for", kind: "line" },
      { path: "events", label: "Events (JSON)", kind: "json" },
    ],
  };
  return byType[type];
}

export function isShown({ phase }: Field, draft: Draft): boolean {
  return phase === undefined || phase === draft.phase;
}

export function draftOf(fields: readonly Field[], input: object): Draft {
  const entries = fields.map(({ path, kind }): [string, string] => {
    const value = path
      .split(".")
      .reduce<unknown>((owner, name) => (owner as Record<string, unknown> | undefined)?.[name], input);
    if (value === undefined) return [path, ""];
    if (kind === "json") return [path, JSON.stringify(value, null, 2)];
    return [path, [value as string | string[]].flat().join(", ")];
  });
  return Object.fromEntries(entries);
}

/** An empty field is left out, but for a list. @throws {Error} naming a field that should hold JSON and does not. */
export function inputOf(fields: readonly Field[], draft: Draft): object {
  const input: Record<string, unknown> = {};
  for (const field of fields.filter((one) => isShown(one, draft))) {
    const value = valueOf(field, draft[field.path] ?? "");
    const [name, inner] = field.path.split(".") as [string, string?];
    input[name] = inner === undefined ? value : { ...(input[name] as object | undefined), [inner]: value };
  }
  return input;
}

function valueOf({ kind, label }: Field, typed: string): unknown {
  if (kind === "list")
    return typed
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean);
  if (kind !== "json") return typed === "" ? undefined : typed;
  try {
    return typed.trim() === "" ? undefined : JSON.parse(typed);
  } catch (cause) {
    throw new Error(`${label}: ${messageOf(cause)}`, { cause });
  }
}
