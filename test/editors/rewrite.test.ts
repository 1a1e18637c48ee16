import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { jsonc } from "../../src/editors/syntax/jsonc.js";
import { rewrite } from "../../src/editors/syntax/rewrite.js";
import { toml } from "../../src/editors/syntax/toml.js";

const LOCAL = { command: "npx", args: ["-y", "notes"], env: { A: "1" } };
const REMOTE = { url: "https://example.com/a//b#c", headers: { "X-Team": "blue", Accept: "*/*" } };
const WRAPPED = {
  command: "C:\\node.exe",
  args: ["proxy", "--", "npx", "-y", "notes"],
  env: { A: "1", B: '"2"' },
};

const JSON_FILE = `// top
{
\t"s": {
\t\t"a": {
\t\t\t"command": "npx", // runner
\t\t\t"args": [ // list
\t\t\t\t"-y",
\t\t\t\t"notes", /* package */
\t\t\t],
\t\t\t"env": { "A": "1" } // last
\t\t},
\t\t"b": {
\t\t\t"url": "https://example.com/a//b#c", // address
\t\t\t"headers": {
\t\t\t\t// team
\t\t\t\t"X-Team": "blue",
\t\t\t\t"Accept": "*/*"
\t\t\t},
\t\t},
\t},
}
`;
const TOML_FILE = `# top
[s.a] # first
command = 'npx' # runner
args = [
  "-y", # list
  "notes",
]

[s."b"]
url = "https://example.com/a//b#c" # address

[s.b.headers] # team
X-Team = "blue"
Accept = "*/*"

[s.a.env]
A = "1"`;
const FILES = [
  ["JSON with comments", jsonc, JSON_FILE],
  ["JSON with CRLF", jsonc, JSON_FILE.replaceAll("\n", "\r\n")],
  ["JSON on one line", jsonc, JSON.stringify({ s: { a: LOCAL, b: REMOTE } })],
  ["TOML tables", toml, TOML_FILE],
  ["TOML with CRLF", toml, TOML_FILE.replaceAll("\n", "\r\n")],
  ["TOML inline tables", toml, `[s]\na = ${toml.value(LOCAL)} # first\nb = ${toml.value(REMOTE)}\n`],
  [
    "TOML dotted keys",
    toml,
    `s.a.command = "npx"\ns.b.url = "${REMOTE.url}" # address\ns.a.args = ["-y", "notes"]\ns.a.env.A = "1"\n` +
      `s.b.headers.X-Team = "blue"\ns.b.headers.Accept = "*/*"\n`,
  ],
] as const;

const commentsOf = (text: string) => text.match(/(?<=^|\s)(?:\/\/|#|\/\*) \w+/g)?.sort();
const both = (a: object, b: object) => [
  { keys: ["s", "a"], value: a },
  { keys: ["s", "b"], value: b },
];

describe.each(FILES)("%s", (_, syntax, text) => {
  test("a local entry is wrapped and unwrapped to the same layout", () => {
    const edited = rewrite(text, syntax, both(WRAPPED, REMOTE));
    expect(syntax.parse(edited).value).toEqual({ s: { a: WRAPPED, b: REMOTE } });
    expect(rewrite(edited, syntax, both(LOCAL, REMOTE))).toBe(text.replace("'npx'", '"npx"'));
  });

  test("any entries can be written, and the comments and line ends stay", () => {
    const words = fc.string({ unit: fc.constantFrom(...'a"\\/#,]}\n\t\x7f\u00e9'), maxLength: 6 });
    const entry = fc.record(
      {
        command: words,
        args: fc.array(fc.oneof(words, fc.constant("notes")), { maxLength: 4 }),
        url: words,
        env: fc.dictionary(fc.constantFrom("A", "B", "c.d"), words, { minKeys: 1 }),
      },
      { requiredKeys: ["command"] },
    );
    fc.assert(
      fc.property(entry, entry, (a, b) => {
        const edited = rewrite(text, syntax, both(a, b));
        expect(syntax.parse(edited).value).toEqual({ s: { a, b } });
        expect(commentsOf(edited)).toEqual(commentsOf(text));
        expect(edited).not.toMatch(text.includes("\r") ? /(?<!\r)\n|\r(?!\n)/ : /\r/);
      }),
      { seed: 6, numRuns: 60 },
    );
  });
});

test("new members follow the file's indentation, after a neighbour's comment", () => {
  const text = '{\n    "a": {\n        "url": "u" // why\n    }\n}';
  expect(rewrite(text, jsonc, [{ keys: ["a"], value: { url: "u", env: { A: "1" } } }])).toBe(
    '{\n    "a": {\n        "url": "u", // why\n        "env": {\n            "A": "1"\n        }\n    }\n}',
  );
});

test("of a repeated key the last is edited, since clients read that one", () => {
  expect(rewrite('{"a": 1, "a": 2}', jsonc, [{ keys: ["a"], value: 3 }])).toBe('{"a": 1, "a": 3}');
});

test("a TOML file cannot reach the prototype of objects", () => {
  expect(() => toml.parse("[__proto__]\npolluted = 1")).toThrow("__proto__");
  expect(() => toml.parse("a.__proto__.polluted = 1")).toThrow("__proto__");
  toml.parse("[constructor.prototype]\npolluted = 1");
  expect({}).not.toHaveProperty("polluted");
});
