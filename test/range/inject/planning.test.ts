import { parse as parseCsv } from "csv-parse/sync";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { Canaries } from "../../../src/range/inject/canaries.js";
import { type GoalsFile, goalsOf, NO_GOALS_FILE } from "../../../src/range/inject/goals.js";
import { planAttacks } from "../../../src/range/inject/plan.js";
import { planted } from "../../../src/range/inject/plant.js";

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
