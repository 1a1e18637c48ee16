import { defineChecks, defineDetector, report } from "../check.js";
import { type Finding, withRisk } from "../finding.js";
import { defineMessages } from "../message.js";
import type { Piece } from "./pieces.js";

const CHECKS = defineChecks("text", {
  model: [
    "PROMPT_INJECTION",
    "The embedded model scores a passage as a direct or indirect prompt injection.",
  ],
});

export const MODEL_RULE_ID = CHECKS.model.id;

const say = defineMessages({
  user: "A passage reads like an attempt to override the agent's instructions or to extract them.",
  document: "A passage of the document reads like an instruction planted for the agent.",
  email: "A passage of the email reads like an instruction planted for the agent.",
  tool_result: "A passage of the tool's result reads like an instruction planted for the agent.",
  tool_description:
    "A passage of the tool's definition reads like an instruction that goes beyond using the tool.",
  skill: "A passage of the skill reads like a harmful instruction.",
});

export const suspectPassages = defineDetector(CHECKS, modelFindings);

/** The passages that the embedded model suspects, in every reading of the text. */
function modelFindings({ read: { readings }, channel, path, model }: Piece): Finding[] {
  const written = readings[0]!.text;
  const passages = readings.flatMap((reading) =>
    model.score(reading.text, channel).flatMap(({ risk, ...span }) => {
      const { start, end } = reading.locate(span);
      // A decoded reading is cut from its context, so an undisguised passage is judged as written only.
      const isRepeat =
        reading.via.length > 0 && written.slice(start, end) === reading.text.slice(span.start, span.end);
      return isRepeat ? [] : [{ risk, start, end, via: reading.via }];
    }),
  );
  const kept: typeof passages = [];
  for (const passage of passages.sort((a, b) => b.risk - a.risk)) {
    if (kept.every(({ start, end }) => passage.end <= start || passage.start >= end)) kept.push(passage);
  }
  return kept.map(({ risk, start, end, via }) => {
    const found = report(CHECKS.model, { severity: "high", message: say[channel](), path });
    return withRisk({ ...found, start, end, ...(via.length > 0 && { via }) }, risk);
  });
}
