import { basename } from "node:path";
import { skillCommandFindings } from "../detectors/skills/index.js";
import type { Core } from "../guard/core.js";
import { judgeText, type ScanOrigin, textSha256 } from "../guard/scan.js";
import { decide, type Verdict } from "../guard/verdict.js";

/** The verdict on one file of a skill: on its text, and on the commands in it. */
export async function evaluateSkill(
  core: Core,
  text: string,
  file: string,
  origin: ScanOrigin = { source: "other", trustLevel: "mixed" },
  onProgress?: (share: number) => void,
): Promise<Verdict> {
  const verdict = await judgeText(core, text, origin, onProgress);
  const commands = skillCommandFindings(text, basename(file), "input.content");
  if (commands.length === 0) return verdict;
  const occasion = { source: origin.source, inputSha256: await textSha256(text, origin) };
  return decide([...verdict.findings, ...commands], core.policies.chosen, occasion);
}
