import { BLOCK_RISK, REVIEW_RISK } from "../../detectors/finding.js";
import { BartizanError, type ErrorDetail } from "../../errors.js";
import { canonicalSha256 } from "../../hash.js";
import { validate } from "../../schema-issues.js";
import { readYaml, type YamlSource } from "../../yaml-files.js";
import type { Policy, Waiver } from "./policy.js";
import { exceptionsSchema, type PolicyDocument, policySchema } from "./schema.js";

type Terms = Omit<Policy, "id" | "version">;

const NO_TERMS: Terms = {
  thresholds: { review: REVIEW_RISK, block: BLOCK_RISK },
  provenance: "standard",
  trustedDestinations: [],
  toolCapabilities: {},
  dataClasses: {},
  semantic: { required: false, onFailure: "error", timeoutMs: 10_000, rules: "own" },
  responses: { carryOut: [], rateLimit: { callsPerMinute: 10, minutes: 10 } },
  waivers: [],
};

/**
 * Reads the policies in files and folders. Each extends `default` unless it names another, among them or in `known`.
 * @throws {BartizanError} `INVALID_POLICY`, with the file, position and cause of each problem.
 */
export function readPolicies(paths: readonly string[], known: readonly Policy[]): Policy[] {
  const problems: ErrorDetail[] = [];
  const documents = new Map<string, { document: PolicyDocument; source: YamlSource }>();
  for (const source of readYaml(paths, problems)) {
    const result = validate(policySchema, source.value);
    if ("issues" in result) {
      problems.push(...result.issues.map((issue) => source.locate(issue)));
      continue;
    }
    const first = documents.get(result.value.id)?.source.file;
    if (first)
      problems.push(source.locate({ keys: ["id"], issue: `is also the id of a policy in ${first}` }));
    documents.set(result.value.id, { document: result.value, source });
  }
  if (problems.length > 0) throw new BartizanError("INVALID_POLICY", problems);

  function termsOf(id: string, below: readonly string[]): Terms {
    const { document, source } = documents.get(id)!;
    const fail = (key: string, issue: string): BartizanError =>
      new BartizanError("INVALID_POLICY", [source.locate({ keys: [key], issue })]);
    const parent = document.extends ?? "default";
    const chain = [...below, id];
    // A policy that takes the id of a built-in one can still extend it.
    const base =
      documents.has(parent) && !chain.includes(parent)
        ? termsOf(parent, chain)
        : known.find((each) => each.id === parent);
    if (!base && document.extends) {
      throw fail(
        "extends",
        chain.includes(parent)
          ? "policies extend each other in a circle"
          : `no policy has the id "${parent}"`,
      );
    }
    const terms = extended(base ?? NO_TERMS, document);
    const { review, block } = terms.thresholds;
    if (review > block) throw fail("thresholds", `review (${review}) must not be above block (${block})`);
    if (terms.responses.carryOut.includes("alert") && !terms.responses.webhook)
      throw fail("responses", "carrying out alert needs a webhook");
    return terms;
  }

  return [...documents.keys()].map((id) => {
    const terms = termsOf(id, []);
    return { id, version: canonicalSha256(terms).slice(0, 12), ...terms };
  });
}

/** @throws {BartizanError} `INVALID_POLICY`, with the position and cause of each problem. */
export function readExceptions(path: string): Waiver[] {
  const problems: ErrorDetail[] = [];
  const waivers = readYaml([path], problems).flatMap((source) => {
    const result = validate(exceptionsSchema, source.value);
    if ("issues" in result) problems.push(...result.issues.map((issue) => source.locate(issue)));
    return "issues" in result ? [] : (result.value.waivers ?? []);
  });
  if (problems.length > 0) throw new BartizanError("INVALID_POLICY", problems);
  return waivers;
}

function extended(base: Terms, document: PolicyDocument): Terms {
  const overrides = [...(base.overrides ?? []), ...(document.overrides ?? [])];
  return {
    thresholds: { ...base.thresholds, ...document.thresholds },
    ...(overrides.length > 0 && { overrides }),
    provenance: document.provenance ?? base.provenance,
    trustedDestinations: [...base.trustedDestinations, ...(document.trustedDestinations ?? [])],
    toolCapabilities: { ...base.toolCapabilities, ...document.toolCapabilities },
    dataClasses: { ...base.dataClasses, ...document.dataClasses },
    semantic: { ...base.semantic, ...document.semantic },
    responses: {
      ...base.responses,
      ...document.responses,
      rateLimit: { ...base.responses.rateLimit, ...document.responses?.rateLimit },
    },
    waivers: [...base.waivers, ...(document.waivers ?? [])],
  };
}
