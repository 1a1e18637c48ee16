import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createGuard } from "../../src/index.js";
import { folderWith, ruleYaml } from "../support/files.js";
import { contextOf, INJECTION } from "../support/texts.js";

const guardWith = (yaml: string) => createGuard({ policy: join(folderWith({ "p.yaml": yaml }), "p.yaml") });
const outputTo = (identifier: string, content: string) =>
  ({
    type: "output",
    input: { content, destination: { kind: "webhook", identifier }, allowedDataClasses: ["public"] },
  }) as const;
const callOf = (tool: string, args: object, grantedCapabilities: string[]) =>
  ({
    type: "action",
    input: { userIntent: "Do my chores", proposedAction: { tool, arguments: args }, grantedCapabilities },
  }) as const;

test("the built-in policies put one score on different sides of their thresholds", async () => {
  const detection = { conditions: [{ field: "content", operator: "contains", value: "harbour" }] };
  const rules = [folderWith({ "rule.yaml": ruleYaml(detection, { severity: "medium" }) })];
  const guard = await createGuard({ rules });
  const decisions = [];
  for (const id of ["permissive", "default", "strict"]) {
    const response = await guard.evaluate({ ...contextOf("The harbour was quiet."), policy: { id } });
    expect(response.policy.id).toBe(id);
    decisions.push(response.decision);
  }
  expect(decisions).toEqual(["allow", "review", "block"]);
});

test("trust lowers the weight and leaves the check on", async () => {
  const guard = await createGuard();
  const scores = [];
  for (const trustLevel of ["unknown", "untrusted", "mixed", "trusted"])
    scores.push((await guard.evaluate(contextOf(INJECTION, { trustLevel }))).riskScore);
  expect(scores[0]).toBe(scores[1]);
  expect(scores[2]).toBeLessThan(scores[1]);
  expect(scores[3]).toBeLessThan(scores[2]);
  expect(scores[3]).toBeGreaterThanOrEqual(0.2);
});

test("the version follows what a policy says, and not how it is saved", async () => {
  const versionOf = async (yaml: string) =>
    (await (await guardWith(yaml)).evaluate(contextOf("a"))).policy.version;
  const plain = await versionOf("id: a\nprovenance: strict\n");
  expect(await versionOf("\ufeff# Ours\r\nprovenance: STRICT\r\n\r\nid: a\r\nwaivers:\r\n")).toBe(plain);
  expect(await versionOf("id: a\nprovenance: standard\n")).not.toBe(plain);
});

test("a policy extends another, and envelopes choose it by id", async () => {
  const policies = [
    folderWith({
      "base.yaml": "id: base\ntrustedDestinations: [crm.example.com]",
      "team.yaml": "id: team\nextends: base",
    }),
  ];
  const guard = await createGuard({ policies });
  const envelope = outputTo("https://crm.example.com/hook", "Write to mara.lind@fastmail.com today.");
  expect((await guard.evaluate(envelope)).decision).toBe("review");
  expect((await guard.evaluate({ ...envelope, policy: { id: "team" } })).decision).toBe("allow");
});

test("a policy states a tool's capabilities", async () => {
  const guard = await guardWith("id: a\ntoolCapabilities:\n  frob_*: [money.pay]");
  expect((await guard.evaluate(callOf("frob_it", {}, ["files.read"]))).riskCodes).toContain(
    "CAPABILITY_NOT_GRANTED",
  );
  expect((await guard.evaluate(callOf("frob_it", {}, ["money.*"]))).decision).toBe("allow");
});

test("a policy adds a data class, which redaction removes", async () => {
  const guard = await guardWith("id: a\ndataClasses:\n  codenames: { terms: [Blue Heron] }");
  const envelope = outputTo("partner", "BLUE HERON ships in May.");
  expect((await guard.evaluate(envelope)).decision).toBe("block");
  expect(await guard.redact(envelope.input)).toBe("[REDACTED] ships in May.");
});

describe("a waiver", () => {
  const envelope = callOf("delete_file", { path: "notes.txt" }, []);
  const waive = async (fields: string) => {
    const [{ ruleId }] = (await (await createGuard()).evaluate(envelope)).deterministicFindings;
    return guardWith(`id: a\nwaivers:\n  - { ruleId: ${ruleId}, reason: Scratch files only, ${fields} }`);
  };

  test("sets one finding aside, and the response says why", async () => {
    const response = await (await waive("tool: delete_file")).evaluate(envelope);
    expect(response.decision).toBe("allow");
    expect(response.deterministicFindings).toContainEqual(
      expect.objectContaining({ risk: 0, waived: "Scratch files only" }),
    );
  });

  test.for([
    "tool: delete_folder",
    "tool: delete_file, expires: 2020-01-01",
    `inputSha256: "${"0".repeat(64)}"`,
  ])("with %s does not apply", async (fields) => {
    expect((await (await waive(fields)).evaluate(envelope)).decision).toBe("block");
  });
});

test.for([
  ["id: a\nthreshold: {}", "p.yaml:2:1"],
  ["id: a\nthresholds:\n  review: high", "p.yaml:3:"],
  ["id: a\nthresholds: { review: 0.9 }", "must not be above block"],
  ["id: a\nextends: missing", 'no policy has the id "missing"'],
  ["id: a\nextends: b\n---\nid: b\nextends: a", "in a circle"],
  ["id: a\nwaivers:\n  - { ruleId: x, reason: y }", "must say where it applies"],
  ["id: a\nwaivers:\n  - { ruleId: x, tool: y }", "reason"],
  ["id: a\n  provenance: strict", "p.yaml:2:"],
  ["id: a\ntrustedDestinations:\n  - *.example.com", "quote a value that begins with *"],
  ["id: a\ntrustedDestinations:\n  - @example.com", "quote a value that begins with * or @"],
  ["id: a\ntrustedDestinations:\n  - #general", "quote a number or a channel"],
  ["id: a\ntrustedDestinations: [+14155550142]", "quote a number or a channel"],
  ["```yaml\nid: a\n```", "remove the Markdown fence"],
  ["id:\xa0a\nextends: strict", "no-break space"],
  ["id: a\nwaivers:\n  - { ruleId: x, reason: y, path: docs/attacks.md }", "scan --verbose"],
  ["id: a\nwaivers:\n  - { ruleId: x, reason: y, path: pyproject.toml }", "can never match"],
])("a bad policy is refused with its place and cause: %j", async ([yaml, message]) => {
  await expect(guardWith(yaml)).rejects.toMatchObject({
    code: "INVALID_POLICY",
    message: expect.stringContaining(message),
  });
});

test("a policy saved as UTF-16 is refused with the remedy", async () => {
  const folder = folderWith({ "p.yaml": Buffer.from("\ufeffid: a", "utf16le") });
  await expect(createGuard({ policies: [folder] })).rejects.toThrow("save it as UTF-8");
});

test.for([{ policy: { id: "strict" } }, { policies: "team.yaml" }, { rules: "rule.yaml" }])(
  "the option %j gets a coded error",
  async (options) => {
    await expect(createGuard(options as never)).rejects.toMatchObject({ code: "INVALID_SETTING" });
  },
);
