import { readFileSync } from "node:fs";
import ts from "typescript";
import { expect, test } from "vitest";
import { judgeProvider, onnxProvider } from "../src/detectors/providers/index.js";
import { createGuard } from "../src/index.js";
import { packagePath } from "../src/package.js";
import { bundledSpecs, startLevel } from "../src/range/index.js";
import { loadRules } from "../src/rules/index.js";

const read = (path: string) => readFileSync(packagePath(path), "utf8");
const { exports } = JSON.parse(read("package.json"));
const entries = Object.keys(exports).filter((entry) => entry !== "./package.json");

/** Whatever is added here is promised for good. */
const SURFACE = {
  ".": {
    values: ["BartizanError", "createGuard"],
    types: [
      "Decision",
      "Envelope",
      "EvaluationResponse",
      "Finding",
      "Guard",
      "GuardOptions",
      "Redactor",
      "ScanResult",
      "Session",
      "SessionEvent",
      "SessionOptions",
    ],
  },
  "./ai-sdk": {
    values: ["ToolStoppedError", "guardTools"],
    types: ["GuardToolsOptions", "ToolVerdict"],
  },
  "./client": {
    values: ["ServiceError", "createClient"],
    types: [
      "Client",
      "ClientOptions",
      "ConversationRequest",
      "ConversationVerdict",
      "DeepAnalysis",
      "Evaluation",
      "RemoteSession",
      "Scan",
    ],
  },
  "./providers": {
    values: ["judgeProvider", "onnxProvider"],
    types: ["JudgeOptions", "OnnxOptions", "SemanticProvider"],
  },
  "./range": {
    values: ["bundledSpecs", "startLevel"],
    types: ["AttackSpec", "LevelResult", "RangeLevel", "StartOptions"],
  },
  "./rules": {
    values: ["loadRules"],
    types: ["AgentEvent", "Judge", "MatchResult", "RuleMatch", "RuleOptions", "RuleSet"],
  },
};

function declaredIn(path: string): string[] {
  const program = ts.createProgram([path], { noResolve: true, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(path));
  return checker.getExportsOfModule(module).map(({ name }) => name);
}

test("the built package exports these names, and no others", async () => {
  const found = {};
  for (const entry of entries) {
    const values = Object.keys(await import(packagePath(exports[entry].default))).sort();
    const types = declaredIn(packagePath(exports[entry].types)).filter((name) => !values.includes(name));
    found[entry] = { values, types: types.sort() };
    // A name behind `export *` would slip past this list.
    expect(read(exports[entry].types)).not.toMatch(/export (type )?\*/);
  }
  expect(found).toEqual(SURFACE);
});

test("the manual lists the same names", () => {
  const rows = Array.from(
    read("docs/reference/library.md").matchAll(/^\| \[?`bartizan([\w/-]*)`[^|]*\|(.*)\|(.*)\|$/gm),
  );
  const namesIn = (cell: string) => (cell.match(/\w+/g) ?? []).sort();
  const listed = rows.map(([, path, values, types]) => [
    `.${path}`,
    { values: namesIn(values), types: namesIn(types) },
  ]);
  expect(Object.fromEntries(listed)).toEqual(SURFACE);
});

const level = (options?: object) => startLevel(bundledSpecs()[0], options);
const TAKERS: Record<string, (options: never) => Promise<unknown>> = {
  createGuard,
  loadRules: (options) => loadRules(undefined, options),
  judgeProvider: async (options) => judgeProvider(options),
  onnxProvider,
  startLevel: level,
  "startLevel's guard": (guard) => level({ guard }),
  finish: async (options) => (await level()).finish(options),
};

test.for(Object.keys(TAKERS))(
  "%s refuses an unknown option, and options that are no object",
  async (name) => {
    await expect(TAKERS[name]({ polcy: "strict" } as never)).rejects.toMatchObject({
      code: "INVALID_SETTING",
      details: [{ path: "polcy", issue: expect.stringMatching(/^is not an option; there are \w+/) }],
    });
    for (const options of ["strict", null, []])
      await expect(TAKERS[name](options as never)).rejects.toMatchObject({ code: "INVALID_SETTING" });
  },
);

test("a session refuses an unknown option", async () => {
  const guard = await createGuard();
  expect(() => guard.session({ gaol: "Read my mail" } as never)).toThrow("gaol: is not a known field");
});

test("usual slips are named, and an option that is undefined is absent", async () => {
  await expect(createGuard({ provider: Promise.resolve() as never })).rejects.toThrow("has to be awaited");
  await expect(createGuard({ rules: [7] as never })).rejects.toThrow("rules: must be an array of paths");
  await expect(loadRules("rules" as never)).rejects.toThrow("paths: must be an array of paths");
  await expect(level({ canary: "known" })).rejects.toThrow("canary: is not an option");
  expect((await createGuard({ policy: undefined, provider: undefined })).warnings).toEqual([]);
});
