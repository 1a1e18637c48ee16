import { MAX_FIELD_LENGTH, type UserRules, userRules } from "../../rules/load.js";
import type { Profile } from "../../rules/rule.js";
import { readText } from "../../text/index.js";
import type { Detector } from "../check.js";
import { type Finding, riskOf } from "../finding.js";
import { overLimit } from "../limits.js";
import { defineMessages } from "../message.js";
import { type InjectionModel, loadModel } from "../model/index.js";
import type { InspectText, TextSubject } from "../subject.js";
import { type Calibration, readCalibration } from "./calibration.js";
import { channelOf } from "./channel.js";
import { corroborated } from "./corroboration.js";
import { hiddenText } from "./hidden.js";
import { suspectPassages } from "./passages.js";
import { type Piece, piecesOf } from "./pieces.js";
import { type RuleSets, ruleSetsOf } from "./rule-sets.js";
import { bundledFindings, ruleFindings, runRules } from "./rules.js";
import { lookupInText, signatureFindings } from "./signatures.js";
import { weighted } from "./weight.js";

/** What was learnt from labelled text. An evaluation swaps in versions that never saw the sources it measures. */
export interface Learnt {
  readonly model: InjectionModel;
  readonly calibration: Calibration;
}

export type TextInspector = InspectText & {
  readonly rulesVersion: string;
  readonly modelVersion: string;
  readonly rules: RuleSets;
};

/** Evidence from `corroborating` detectors adds to that of the bundled rules on the same passage. */
export const TEXT_DETECTORS: Record<"corroborating" | "standalone", readonly Detector<[Piece]>[]> = {
  corroborating: [suspectPassages],
  standalone: [hiddenText],
};

const say = defineMessages({
  padded: "Millions of blank or invisible characters pad the text, and that part was not read.",
});

let shipped: Learnt | undefined;

/** `rules` are files and folders of the user's own. One with the id of a bundled rule replaces it. */
export async function createTextInspector(
  rules: readonly string[] | UserRules = [],
  learnt?: Learnt,
  profile?: Profile,
): Promise<TextInspector> {
  const { model, calibration } =
    learnt ?? (shipped ??= { model: loadModel(), calibration: readCalibration() });
  const { engine, rejected = [] } = !("length" in rules)
    ? rules
    : rules.length > 0
      ? await userRules(rules)
      : {};
  const sets = ruleSetsOf(engine, { profile, rejected, unmeasured: calibration.unmeasured });
  const { bundled, own } = sets;

  function inspectPiece(text: string, subject: TextSubject): Finding[] {
    const { path } = subject;
    if (text.length > MAX_FIELD_LENGTH) return [overLimit("padding-limit", path, say.padded())];
    const read = readText(text);
    const channel = channelOf(subject);
    const piece = { read, channel, path, model };
    const byModel = TEXT_DETECTORS.corroborating.flatMap(({ run }) => run(piece));
    const suspected = [...bundledFindings(bundled, read, channel, path, calibration, byModel), ...byModel];
    return [
      ...corroborated(suspected, read.concealed),
      ...(own ? ruleFindings(runRules(own, read, channel, subject.source), path) : []),
      ...TEXT_DETECTORS.standalone.flatMap(({ run }) => run(piece)),
    ];
  }

  const inspect: InspectText = (subject, onProgress) => {
    const findings = signatureFindings(sets, lookupInText(subject.text, channelOf(subject)), subject.path);
    for (const { start, end } of piecesOf(subject.text)) {
      onProgress?.(start / (subject.text.length || 1));
      for (const found of inspectPiece(subject.text.slice(start, end), subject))
        findings.push(weighted(shifted(found, start), subject));
    }
    // Where pieces overlap, both report the same finding.
    const seen = new Set<string>();
    return findings
      .sort((a, b) => riskOf(b) - riskOf(a))
      .filter(({ ruleId, start }) => seen.size < seen.add(`${ruleId} ${start ?? ""}`).size);
  };
  const rulesVersion = sets.all.map((active) => active.engine.rules.version).join("+");
  return Object.assign(inspect, { rulesVersion, modelVersion: model.version, rules: sets });
}

function shifted(finding: Finding, by: number): Finding {
  const { start, end } = finding;
  return start === undefined || end === undefined
    ? finding
    : { ...finding, start: start + by, end: end + by };
}
