import {
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { isRecord } from "../../json.js";
import type { Span } from "../../text/index.js";
import { type Container, type Keys, type Syntax, SyntaxProblem } from "./layout.js";

/** JSON with comments and trailing commas. */
export const jsonc: Syntax = {
  parse(text) {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) {
      const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
      throw new SyntaxProblem(`invalid JSON: ${cause.toLowerCase()}`, errors[0].offset);
    }
    return {
      value: root ? (getNodeValue(root) as unknown) : {},
      containersAt: (keys) => containersAt(root, keys),
      commentsIn({ start, end }) {
        const comments: Span[] = [];
        visit(`{${text.slice(start, end)}}`, {
          onComment(offset, length) {
            comments.push({ start: start + offset - 1, end: start + offset - 1 + length });
          },
        });
        return comments;
      },
    };
  },
  value: write,
  key: ([key]) => `${JSON.stringify(key)}: `,
};

function write(value: unknown, step?: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => write(item)).join(", ")}]`;
  if (!isRecord(value) || step !== undefined) return JSON.stringify(value, null, step);
  const members = Object.entries(value).map(([key, item]) => jsonc.key([key]) + write(item));
  return `{ ${members.join(", ")} }`;
}

function containersAt(root: Node | undefined, keys: Keys): Container[] {
  const containers: Container[] = [];
  for (let node = root, depth = 0; node?.children; depth++) {
    const above = keys.slice(0, depth);
    const members: { key: string | number; start: number; value: Node }[] = node.children.map(
      (child, index) =>
        child.type === "property"
          ? { key: child.children![0]!.value as string, start: child.offset, value: child.children![1]! }
          : { key: index, start: child.offset, value: child },
    );
    containers.push({
      keys: above,
      isTable: false,
      start: node.offset,
      end: node.offset + node.length,
      items: members.map(({ key, start, value }) => ({
        keys: [...above, key],
        start,
        valueStart: value.offset,
        end: value.offset + value.length,
      })),
    });
    node = members.findLast(({ key }) => key === keys[depth])?.value;
  }
  return containers;
}
