import type { Core } from "../../guard/core.js";
import type { EvaluationResponse } from "../../guard/response.js";
import { optedKind } from "../../guard/responses/kinds.js";
import { redactMatches } from "../../guard/responses/redact.js";
import { isJsonObject } from "../../surface/index.js";

/** Fields that hold the protocol's own words or base64, which a client could not read once rewritten. */
const STRUCTURAL = new Set(["type", "role", "mimeType", "resultType", "blob"]);

/** The content with the matches blanked, if the verdict calls for that. */
export function redacted(core: Core, content: unknown, verdict: EvaluationResponse): unknown {
  const isWanted = verdict.actions?.some(
    ({ action, status }) => action === "redact_match" && status === "done",
  );
  return isWanted ? withTexts(content, (text) => redactMatches(core, text, verdict)) : undefined;
}

/** Whether a rule asked to hold the content itself, which redacting it does not undo. */
export function isHeldByRule(core: Core, { actions = [] }: EvaluationResponse): boolean {
  const { responses } = core.policies.chosen;
  return actions.some(({ action }) => /block|review|quarantine/.test(optedKind(action, responses) ?? ""));
}

function withTexts(value: unknown, rewrite: (text: string) => string): unknown {
  if (typeof value === "string") return rewrite(value);
  if (Array.isArray(value)) return value.map((item) => withTexts(item, rewrite));
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(
    entries.map(([key, item]) => [key, STRUCTURAL.has(key) ? item : withTexts(item, rewrite)]),
  );
}
