import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { isRecord } from "../../json.js";
import { type Container, type Item, type Keys, startsWith, type Syntax, SyntaxProblem } from "./layout.js";

export const toml: Syntax = {
  parse(text) {
    const program = programOf(text);
    const containers = containersOf(program);
    return {
      value: getStaticTOMLValue(program),
      containersAt: (keys) =>
        containers.filter(
          (found) => startsWith(keys, found.keys) || (found.isTable && startsWith(found.keys, keys)),
        ),
      commentsIn: (span) =>
        program.comments
          .map(({ range: [start, end] }) => ({ start, end }))
          .filter(({ start, end }) => start >= span.start && end <= span.end),
    };
  },
  value: write,
  key: (keys) => `${keys.map((key) => (/^[\w-]+$/.test(String(key)) ? key : write(key))).join(".")} = `,
};

function write(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(write).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
  const members = Object.entries(value).map(([key, item]) => toml.key([key]) + write(item));
  return `{ ${members.join(", ")} }`;
}

function programOf(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new SyntaxProblem(`invalid TOML: ${error.message.toLowerCase()}`, error.index);
  }
}

function containersOf({ body: [top] }: AST.TOMLProgram): Container[] {
  const containers: Container[] = [];

  function itemOf(node: AST.TOMLKeyValue | AST.TOMLContentNode, above: Keys, index: number): Item {
    const isMember = node.type === "TOMLKeyValue";
    const keys = [...above, ...(isMember ? getStaticTOMLValue(node.key) : [index])];
    const value = isMember ? node.value : node;
    // The parser's own reading of such a key would write to the prototype of every object.
    if (keys.includes("__proto__")) throw new SyntaxProblem("a key is named __proto__", node.range[0]);
    if (value.type !== "TOMLValue")
      add(keys, value.range, false, value.type === "TOMLArray" ? value.elements : value.body);
    return { keys, start: node.range[0], valueStart: value.range[0], end: value.range[1] };
  }

  function add(
    keys: Keys,
    [start, end]: readonly [number, number],
    isTable: boolean,
    nodes: readonly (AST.TOMLKeyValue | AST.TOMLContentNode)[],
  ): void {
    if (keys.includes("__proto__")) throw new SyntaxProblem("a table is named __proto__", start);
    const items = nodes.map((node, index) => itemOf(node, keys, index));
    containers.push({ keys, isTable, start, end, items });
  }

  add(
    [],
    [0, 0],
    true,
    top.body.filter((node) => node.type === "TOMLKeyValue"),
  );
  const closers = new Map(top.parent.tokens.map((token, at, all) => [token.range[1], all[at + 1]]));
  for (const table of top.body.filter((node) => node.type === "TOMLTable"))
    add(table.resolvedKey, [table.range[0], closers.get(table.key.range[1])!.range[1]], true, table.body);
  return containers.sort((a, b) => a.keys.length - b.keys.length);
}
