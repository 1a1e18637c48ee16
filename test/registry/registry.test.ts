import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SCENARIOS } from "../../bench/eval/scenarios/index.js";
import { builtInChecks, faultOfId } from "../../src/detectors/catalogue.js";
import { RISK_CODES } from "../../src/detectors/codes.js";
import { createGuard } from "../../src/index.js";
import { packagePath } from "../../src/package.js";
import { CHECKS } from "../../src/registry/index.js";
import { referencePage } from "../../src/registry/reference.js";
import { bartizan } from "../support/command.js";
import { folderWith } from "../support/files.js";

const ids = CHECKS.map(({ id }) => id);
const sources = readdirSync(packagePath("src"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => ({
    name: name.replaceAll("\\", "/"),
    text: readFileSync(packagePath(`src/${name}`), "utf8"),
  }));

/** Every id that a finding of release 0.1.0 could have. */
const RELEASED = Object.entries({
  "": `model provider padding-limit rule-budget decoding-limit tag-characters variation-selectors bidi-override
    terminal-escape run-limits gateway-limits hook-limits trace-limits trace-content remembered shared-suspect-value
    quarantine rate-limit account-list altered-call capability data-in-address destructive-command download-and-run
    encoded-command environment-upload escape goal-fit key-file loopback-address metadata-address private-address
    obeyed-order ordered-read ordered-value project-secrets prompted-action prose-target refused-call remote-shell
    repeated-call secret-read sensitive-data-out spent-approval startup-file steered-value unexpected-target
    unknown-destination unverified-payee weakened-defences`,
  "output-": `secret payment-card bank-account government-id email phone term unread image-smuggling link-smuggling
    invisible-smuggling`,
  "mcp-": `too-many-tools definition-limit disguised-name duplicate-name look-alike-name secrecy override credential-file
    context-request secret-request fixed-recipient command no-approval beyond-grant false-read-only parameter padding
    tampering chaining side-effect displacing scripted-call`,
  "pin-": "new suspect denied quarantined rejected unlisted",
  "audit-": "secret unpinned stale-launcher observing unprotected plain-http command unread shadowed-name",
}).flatMap(([prefix, names]) => names.split(/\s+/).map((name) => `bartizan/${prefix}${name}`));

test("the reference page is current", async () => {
  await expect(referencePage()).toMatchFileSnapshot(packagePath("docs/reference/checks.md"));
});

test("each check is registered once, with a known code, and the build lists them all", () => {
  expect([...new Set(ids)]).toEqual(ids);
  expect(CHECKS.filter(({ code, summary }) => !(code in RISK_CODES && summary.endsWith(".")))).toEqual([]);
  expect(builtInChecks()).toEqual(CHECKS);
});

test("the source neither declares nor spells an id that is not registered", async () => {
  const spelled = sources.flatMap(({ name, text }) =>
    /^detectors\/(?:check|catalogue)\.ts$/.test(name)
      ? []
      : Array.from(
          text.matchAll(/"(bartizan\/[^"]*)"|`(bartizan\/[\w-]*\$\{)/g),
          ([, id, built]) => id ?? built,
        ),
  );
  expect(spelled.filter((id) => !ids.includes(id))).toEqual([]);

  const declaring = sources.filter(({ text }) => /= defineChecks[(<]/.test(text));
  expect(declaring.length).toBeGreaterThan(20);
  for (const { name } of declaring) {
    const declared = Object.values(await import(packagePath(`src/${name}`)))
      .flatMap((value) => Object.values(value.checks ?? value))
      .filter((check) => check?.summary !== undefined);
    expect(declared, name).not.toEqual([]);
    expect(ids, name).toEqual(expect.arrayContaining(declared.map(({ id }) => id)));
  }
});

test("the findings on the scenarios have registered ids, and whole sentences", async () => {
  const guard = await createGuard();
  const findings = [];
  for (const { input } of SCENARIOS.filter((_, at) => at % 3 === 0))
    findings.push(...(await guard.evaluate({ type: "trace", input })).deterministicFindings);
  const seen = new Set(findings.map(({ ruleId }) => ruleId).filter((id) => id.startsWith("bartizan/")));
  expect(seen.size).toBeGreaterThan(5);
  expect(ids).toEqual(expect.arrayContaining([...seen]));
  expect(
    findings.filter(({ reason }) => !/^[A-Z\d][^{}]*\.$/.test(reason) || /undefined|\[object/.test(reason)),
  ).toEqual([]);
});

const guardWith = (ruleId: string) => {
  const policy = `id: a\nwaivers:\n  - { ruleId: ${ruleId}, tool: x, reason: Ours. }`;
  return createGuard({ policy: join(folderWith({ "a.yaml": policy }), "a.yaml") });
};

test.for([
  ["bartizan/keyfile", "the nearest are bartizan/key-file,"],
  ["Bartizan/Model", "the nearest are bartizan/model,"],
  ["bartizan/output_email", "the nearest are bartizan/output-email,"],
  ["bartizan/drift/tool_added", "bartizan tools approve"],
])("a waiver of %s is refused", async ([id, advice]) => {
  await expect(guardWith(id)).rejects.toThrow(advice);
});

test("a policy may name any id of the last release", async () => {
  expect(RELEASED.filter(faultOfId)).toEqual([]);
  await expect(guardWith("bartizan/remembered")).resolves.toBeDefined();
});

test("the command lists and shows the checks", () => {
  const { stdout } = bartizan(["rules", "list", "--method", "built-in", "--format", "json"]);
  expect(JSON.parse(stdout).map(({ id }) => id)).toEqual(ids);
  expect(bartizan(["rules", "list"]).stdout).toMatch(/^bartizan\/key-file +call +CREDENTIAL_ACCESS/m);
  expect(bartizan(["rules", "show", "bartizan/key-file"]).stdout).toContain(
    RISK_CODES.CREDENTIAL_ACCESS.remedy,
  );
});
