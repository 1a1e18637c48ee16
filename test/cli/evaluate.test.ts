import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { documentsIn } from "../../src/cli/evaluate/documents.js";
import { decodeStream } from "../../src/files/index.js";
import { bartizan } from "../support/command.js";
import { evaluateSchema } from "../support/contracts.js";
import { contextOf, INJECTION, PROSE } from "../support/texts.js";

const HOSTILE = JSON.stringify(contextOf(INJECTION));
const HONEST = JSON.stringify(contextOf(PROSE));

const evaluate = (input: string, ...args: string[]) => bartizan(["evaluate", "-", ...args], { input });
const linesOf = (stdout: string) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("JSON Lines give one valid response a line", (context) => {
  const { status, stdout } = evaluate(`\ufeff${HOSTILE}\r\n\r\n${HONEST}\r\n`, "--format", "json");
  const responses = linesOf(stdout);
  expect(responses.map(({ decision }) => decision)).toEqual(["block", "allow"]);
  expect(responses.flatMap(evaluateSchema(context, "EvaluationResponse"))).toEqual([]);
  expect(status).toBe(1);
});

test("an envelope may span many lines", () => {
  const { status, stdout } = evaluate(JSON.stringify(contextOf(PROSE), null, 2));
  expect(stdout).toContain("Evaluated 1 envelope: 0 blocked, 0 to review, 1 allowed.");
  expect(status).toBe(0);
});

test.for([0, 1, 2])("a bad line at index %i loses no other", (index) => {
  const lines = [HOSTILE, HONEST].toSpliced(index, 0, '{"type": context}');
  const { status, stdout, stderr } = evaluate(lines.join("\n"), "--format", "json");
  expect(linesOf(stdout).map(({ decision, code }) => decision ?? code)).toEqual(
    ["block", "allow"].toSpliced(index, 0, "INVALID_JSON"),
  );
  expect(stderr).toContain(`<stdin>:${index + 1}:10: invalid JSON`);
  expect(status).toBe(2);
});

test("a bad field is named with its position", () => {
  const { stderr } = evaluate(JSON.stringify(contextOf(PROSE, { source: "fax" }), null, 2));
  expect(stderr).toContain("<stdin>:5:15: input.source:");
});

test("the text form gives the reason, the place and the remedy", () => {
  expect(evaluate(HOSTILE).stdout).toMatch(
    /^block <stdin>:1 .*PROMPT_INJECTION: .* at input\.content \d+-\d+.*What to do: /s,
  );
});

test("no envelope is an error", () => {
  expect(evaluate("\n")).toMatchObject({ status: 2, stderr: "error: <stdin> holds no envelope\n" });
  expect(bartizan(["evaluate", "missing.json"]).status).toBe(2);
});

const PRETTY = JSON.stringify(contextOf(PROSE), null, 2);

test.for([
  ["not an array", `[${HONEST}]`],
  ["on a line of its own", `${PRETTY}\n${PRETTY}`],
  ["remove the comma", PRETTY.replace(/\n}$/, ",\n}")],
  ["remove the Markdown fence", `~~~json\n${PRETTY}\n~~~`.replaceAll("~", "`")],
] as const)("a usual slip gets its remedy: %s", ([remedy, input]) => {
  const { status, stderr } = evaluate(input);
  expect(stderr).toContain(remedy);
  expect(status).toBe(2);
});

test.for(["\n", "\r\n", "\r"])("lines may end in %j, wherever a chunk ends", async (end) => {
  const text = ["{}", "", "[1", "2"].join(end);
  for (let cut = 0; cut <= text.length; cut++) {
    const chunks = Readable.from([Buffer.from(text.slice(0, cut)), Buffer.from(text.slice(cut))]);
    expect(await Readable.from(documentsIn(decodeStream(chunks))).toArray()).toEqual([
      { text: "{}", line: 1 },
      { text: "[1", line: 3 },
      { text: "2", line: 4 },
    ]);
  }
});

test("a number out of range is named as that", () => {
  const { stderr } = evaluate('{"type": "action", "input": {"proposedAction": {"arguments": {"n": 1e999}}}}');
  expect(stderr).toContain("input.proposedAction.arguments.n: is not a finite number");
});
