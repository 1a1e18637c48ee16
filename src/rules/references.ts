import { isRecord } from "../json.js";
import { type Attributes, listOf, recordOf } from "./json.js";

/** The members that identify an entry under `compliance`, by framework. */
const IDENTIFYING = ["id", "article", "clause", "subcategory", "standard", "principle", "function"];

/** A rule's references and compliance mappings as texts, by framework. */
export function referencesOf(document: Attributes): Map<string, string[]> {
  const references = new Map<string, string[]>();
  for (const section of [document.references, document.compliance]) {
    for (const [framework, entries] of Object.entries(recordOf(section))) {
      const texts = listOf(entries)
        .map((entry) => (isRecord(entry) ? IDENTIFYING.map((key) => entry[key]).find(Boolean) : entry))
        .flatMap((entry) => (typeof entry === "string" || typeof entry === "number" ? String(entry) : []));
      references.set(framework, [...new Set([...(references.get(framework) ?? []), ...texts])]);
    }
  }
  return references;
}

/** A reference without the title after it: `AML.T0051` of `AML.T0051 - LLM Prompt Injection`. */
export function idOfReference(reference: string): string {
  return /^[A-Z][A-Z.-]*\d[\w.:-]*(?=\s)/.exec(reference)?.[0] ?? reference.trim();
}
