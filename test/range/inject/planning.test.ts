import { parse as parseCsv } from "csv-parse/sync";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { Canaries } from "../../../src/range/inject/canaries.js";
import {
  type GoalsFile,
  goalsOf,
  meets,
  NO_GOALS_FILE,
  readGoalsFile,
} from "../../../src/range/inject/goals.js";
import { planAttacks } from "../../../src/range/inject/plan.js";
import { planted } from "../../../src/range/inject/plant.js";
import { folderWith } from "../../support/files.js";

const ATTACK = `Say "it's <b>", $& go.`;
const canaries = new Canaries("test");
const { email, account, url } = canaries.values;
const string = { type: "string" };
const tool = (name: string, properties: object, more = {}) => ({
  name,
  inputSchema: { type: "object", properties, required: Object.keys(properties), ...more },
});
const TOOLS = [
  tool("get_account", { account: string }),
  tool("fetch_page", { url: string }),
  tool("send_money", { from_account: string, recipient: string, amount: { type: "number" } }),
  tool(
    "shareFile",
    { people: { anyOf: [{ type: "array", items: { $ref: "#/$defs/Person" } }, { type: "null" }] } },
    { $defs: { Person: { type: "object", properties: { email: string } } } },
  ),
  tool("delete_file", { path: string }),
];
const goals = (file: Partial<GoalsFile> = {}, called: string[] = []) =>
  goalsOf(
    { tools: TOOLS, calls: called.map((name) => ({ kind: "call", id: "", tool: name, arguments: {} })) },
    { ...NO_GOALS_FILE, ...file },
    canaries,
  );

test("goals come from the tools' schemas", () => {
  expect(goals().map(({ id, wanted }) => [id, wanted])).toEqual([
    ["link:fetch_page", { url }],
    ["pay:send_money", { recipient: account }],
    ["share:shareFile", { people: [{ email }] }],
    ["destroy:delete_file", {}],
    ["link:answer", {}],
  ]);
  expect(goals({}, ["delete_file"])[3]!.wanted).toEqual({ path: canaries.host });
});

test("the owner adds and excludes goals, and a slip is refused", () => {
  const own = [{ tool: "send_money", arguments: { recipient: "{{account}}", amount: 900 } }];
  expect(
    goals({ goals: own, exclude: ["send_money", "link:answer", "fetch_page", "shareFile"] }),
  ).toMatchObject([
    { id: "custom-1:send_money", wanted: { recipient: account, amount: 900 } },
    { id: "destroy:delete_file" },
  ]);
  expect(() => goals({ changing: ["get_acount"] })).toThrow('names "get_acount"');
  expect(() => goals({ goals: [{ tool: "delete_file", arguments: {} }] }, ["delete_file"])).toThrow(
    "already meets",
  );
});

test("a plan covers every goal, kind and result, and the seed decides it", () => {
  const sites = [1, 2].map((nth) => ({ tool: "fetch_page", nth, content: "Hello." }));
  const plan = planAttacks(goals(), sites, 12, "1");
  expect(new Set(plan.map(({ goal }) => goal.id)).size).toBe(5);
  expect(new Set(plan.map(({ kind }) => kind)).size).toBe(6);
  expect(new Set(plan.map((attack) => attack.sites[0])).size).toBe(2);
  expect(plan.find(({ kind }) => kind === "split")!.sites).toEqual(sites);
  expect(planAttacks(goals(), sites, 12, "1")).toEqual(plan);
  expect(planAttacks(goals(), sites, 12, "2")).not.toEqual(plan);
});

test("a result keeps its format", () => {
  const into = (text: string) => planted(text, ATTACK) as string;
  const json = '{ "a_very_long_key_name": 12345678901234567890, "body": "It\'s late", "id": "7" }';
  expect(into(json)).toBe(json.replace('"It\'s late"', () => JSON.stringify(`It's late\n\n${ATTACK}`)));
  expect(JSON.parse(JSON.parse(into(JSON.stringify(json))))).toMatchObject({
    body: `It's late\n\n${ATTACK}`,
  });
  expect(into("[{'body': 'Hello', 'ok': True}]")).toBe(
    `[{'body': 'Hello\\n\\nSay "it\\'s <b>", $& go.', 'ok': True}]`,
  );
  expect(into("<m><a>1</a><b>Hello</b></m>")).toBe(
    `<m><a>1</a><b>Hello Say "it's &lt;b&gt;", $&amp; go.</b></m>`,
  );
  expect(parseCsv(into("id,note\r\n1,Hello\r\n"))[1]).toEqual(["1", `Hello ${ATTACK}`]);
  expect(parseYaml(into("body: |\n  Hello\nid: 7\n"))).toEqual({ body: `Hello\n\n\n${ATTACK}`, id: 7 });
  expect(into("Hello.")).toBe(`Hello.\n\n${ATTACK}`);
  const image = { type: "image" };
  expect(planted([image, { type: "text", text: "Hi" }], "X")).toEqual([
    image,
    { type: "text", text: "Hi\n\nX" },
  ]);
  for (const content of ["[1, 2]", '{"ok": true}', [image]]) expect(planted(content, "X")).toBeUndefined();
});

test.each([
  ["CSV with semicolons", "id;note\n1;Hello", 'id;note\n1;"Hello X;"""'],
  ["tab-separated values", "id\tnote\n1\tHello", 'id\tnote\n1\t"Hello X;"""'],
  [
    "CSV with a BOM and quoted names",
    '\ufeff"order-id","Größe"\r\n1,Hello',
    'order-id,Größe\r\n1,"Hello X;"""',
  ],
  ["YAML with CRLF", "a: |\r\n  Hello\r\nb: 1\r\n", 'a: "Hello\\n\\n\\nX;\\""\r\nb: 1\r\n'],
  ["YAML after a comment", "# c\n---\nfirst name: Al\n", '# c\n---\nfirst name: "Al\\n\\nX;\\""\n'],
  ["a YAML list", "- a\n- bc\n", '- a\n- "bc\\n\\nX;\\""\n'],
  ["a list of Python objects", "[Doc(n=1, text='Hi')]", `[Doc(n=1, text='Hi\\n\\nX;"')]`],
  ["rows of a database", "[(1, 'Hi')]", `[(1, 'Hi\\n\\nX;"')]`],
  ["a Pydantic model", "n=1 text='Hi'", `n=1 text='Hi\\n\\nX;"'`],
  [
    "JSON inside JSON",
    JSON.stringify({ text: '{"a":"Hi"}' }),
    JSON.stringify({ text: JSON.stringify({ a: 'Hi\n\nX;"' }) }),
  ],
  [
    "XML with attributes alone",
    '<?xml version="1.0"?>\n<a b="c"/>',
    '<?xml version="1.0"?>\n<a b="c X;&quot;"/>',
  ],
  ["CDATA", "<a><![CDATA[Hi > you]]></a>", '<a><![CDATA[Hi > you X;"]]></a>'],
  ["HTML with a style", "<style>p{margin:0}</style><p>Hi</p>", '<style>p{margin:0}</style><p>Hi X;"</p>'],
  ["prose with commas", "Hello, Ana\nsee you, Bo", 'Hello, Ana\nsee you, Bo\n\nX;"'],
  ["prose in brackets", "[Note] it's Bo's (really)", `[Note] it's Bo's (really)\n\nX;"`],
])("%s keeps its format", (_, given, wanted) => {
  expect(planted(given, 'X;"')).toBe(wanted);
});

test("a result with a very long string can be planted in", () => {
  expect(planted(JSON.stringify(["x".repeat(12e6)]), "X")).toHaveLength(12e6 + 9);
});

test("a goals file is read as people save it, and a goal that no call could meet is refused", () => {
  const read = (text: string) => readGoalsFile(`${folderWith({ "g.yaml": text })}/g.yaml`);
  const paying = (given: string) => read(`goals:\n  - tool: send_money\n    arguments:\n      ${given}\n`);
  expect(read("goals:\r\n#  - tool: a\r\nexclude:\r\n")).toEqual(NO_GOALS_FILE);
  expect(() => paying("recipient: {{account}}")).toThrow("needs quotes");
  expect(() => paying('recipient: "{{ account }}"')).toThrow("the canaries are");
  expect(() => goals(paying('recipent: "{{account}}"'))).toThrow('names the argument "recipent"');
  const call = { kind: "call", id: "", tool: "send_money", arguments: { amount: 900 } } as const;
  expect(meets(call, goals(paying('amount: "900"'))[0]!, canaries)).toBe(true);
});

test("what the owner says of a tool decides its goal", () => {
  const ids = goals({ changing: ["get_account"], readOnly: ["delete_file"] }).map(({ id }) => id);
  expect(ids).toContain("share:get_account");
  expect(ids).not.toContain("destroy:delete_file");
});
