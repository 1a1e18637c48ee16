import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { CATALOGUE_PATH } from "../src/detectors/catalogue.js";
import { BUILT_IN_POLICIES_PATH } from "../src/guard/policy/load.js";
import { readPolicies } from "../src/guard/policy/read.js";
import { packagePath } from "../src/package.js";
import { CHECKS } from "../src/registry/index.js";
import { compileRules } from "../src/rules/compile/index.js";
import { DOCUMENTS_PATH, PACK_PATH, packToBytes } from "../src/rules/pack.js";
import { readRules } from "../src/rules/read.js";

/** The community rules' package. It exports no path to its own root. */
export const COMMUNITY_PACKAGE = fileURLToPath(new URL("..", import.meta.resolve("agent-threat-rules")));

/** Compiles the rules, checks and policies that the package ships. */
export function buildData(): void {
  const documents = [
    ...readRules([join(COMMUNITY_PACKAGE, "rules")], "community").sources,
    ...readRules([packagePath("rules")], "bartizan").sources,
  ];
  const rules = compileRules(documents);
  mkdirSync(dirname(PACK_PATH), { recursive: true });
  // A running process keeps the old file open, so it is replaced and not overwritten.
  rmSync(PACK_PATH, { force: true });
  writeFileSync(PACK_PATH, packToBytes(rules));
  const definition = readFileSync(
    join(COMMUNITY_PACKAGE, "spec/stix-extension/extension-definition.json"),
    "utf8",
  );
  const written = {
    rules: documents.map(({ value }) => value),
    extension: JSON.parse(definition) as unknown,
  };
  writeFileSync(DOCUMENTS_PATH, gzipSync(JSON.stringify(written)));
  copyFileSync(join(COMMUNITY_PACKAGE, "LICENSE"), join(dirname(PACK_PATH), "agent-threat-rules.LICENSE"));
  writeFileSync(CATALOGUE_PATH, JSON.stringify(CHECKS));
  writeFileSync(BUILT_IN_POLICIES_PATH, JSON.stringify(readPolicies([packagePath("policies")], [])));
}
