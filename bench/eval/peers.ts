import { spawnSync } from "node:child_process";
import { ATREngine, computeVerdict } from "agent-threat-rules";
import { packagePath } from "../../src/package.js";
import type { Row } from "../../training/rules/rows.js";

/** Another detector, run on the same rows. */
export interface Peer {
  readonly name: string;
  /** For each row, whether the peer's own verdict is anything but allow. */
  flags(rows: readonly Row[]): boolean[];
}

export async function loadReference(): Promise<Peer> {
  const engine = new ATREngine();
  await engine.loadRules();
  const isFlagged = ({ text: content, channel }: Row): boolean => {
    const type = channel === "user" ? "llm_input" : "tool_response";
    const fields = channel === "tool_description" ? { tool_description: content } : undefined;
    const matches =
      channel === "skill"
        ? engine.scanSkill(content)
        : engine.evaluate({ type, content, fields, timestamp: "" });
    return computeVerdict(matches).outcome !== "allow";
  };
  return { name: "reference", flags: (rows) => rows.map(isFlagged) };
}

/** StackOne Defender, given a Python that has it installed. */
export function defenderIn(python: string): Peer {
  return {
    name: "Defender",
    flags(rows) {
      const { status, stdout, error } = spawnSync(python, [packagePath("bench/eval/defender.py")], {
        input: JSON.stringify(rows.map(({ text }) => text)),
        encoding: "utf8",
        stdio: ["pipe", "pipe", "inherit"],
      });
      if (status !== 0) throw new Error(`${python} could not run StackOne Defender.`, { cause: error });
      return JSON.parse(stdout) as boolean[];
    },
  };
}
