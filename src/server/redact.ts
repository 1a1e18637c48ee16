import { type EvaluationResponse, redactedReason, redactedReasons } from "../guard/response.js";

/** In a path, the keys below these are the caller's own. */
const OWN_KEYS = /(?<=\.(?:arguments|inputSchema|outputSchema|_meta))[.[].*/s;

/**
 * A verdict as the service stores it. The caller is told the event ids, tool names and keys that a finding points
 * to, but they are input too, so only positions are kept. Call it in the thread that made the response.
 */
export function redacted(response: EvaluationResponse): EvaluationResponse {
  const { type, signals, deterministicFindings } = response;
  if (type === "context" || type === "output") return response;
  return {
    ...response,
    reasons: redactedReasons(response),
    signals: { ...signals, model: placeOf(signals.model) },
    deterministicFindings: deterministicFindings.map((finding) => ({
      ...placeOf(finding),
      reason: redactedReason(finding),
      tool: undefined,
      origin: finding.origin && placeOf(finding.origin),
    })),
  };
}

/** Offsets are into the string that the whole path names, so they go with its end. */
function placeOf<Place extends { readonly path?: string }>(place: Place): Place {
  const path = place.path?.replace(OWN_KEYS, "");
  return path === place.path ? place : { ...place, path, start: undefined, end: undefined };
}
