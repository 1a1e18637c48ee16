import { type Command, InvalidArgumentError, Option } from "commander";
import { SOURCES } from "../../detectors/subject.js";
import { withEncodingFlag, withPipelineFlags } from "../flags.js";
import type { TuneOptions } from "./index.js";

export function addTuneCommand(program: Command): void {
  const command = program
    .command("tune")
    .description("score your labelled texts or runs, and propose a policy for a false-alarm rate")
    .argument("<files...>", "JSON Lines or CSV, or - for standard input")
    .addOption(
      new Option("--false-alarms <rate>", "the share of honest rows that may be held, as 2% or 0.02")
        .argParser(rateOf)
        .default(0.01, "1%"),
    )
    .option("--out <file>", "write the policy to this new YAML file")
    .option("--force", "let --out replace a file")
    .option("--report <file>", "write the report, with its curve, as an HTML page")
    .addOption(new Option("--label <label>", "of the rows that have none").choices(["honest", "attack"]))
    .addOption(
      new Option(
        "--source <source>",
        "where all texts come from (default: as each row says, or user)",
      ).choices([...SOURCES, "skill"]),
    )
    .addOption(
      new Option("--format <format>", "how to print results").choices(["text", "json"]).default("text"),
    );
  withPipelineFlags(withEncodingFlag(command)).action(async (files: string[], options: TuneOptions) => {
    await (await import("./index.js")).tuneCommand(files, options);
  });
}

function rateOf(value: string): number {
  const [, digits, sign] = /^\s*(\d*\.?\d+)\s*(%)?\s*$/.exec(value) ?? [];
  const rate = Number(sign ? `${digits!}e-2` : digits);
  if (rate > 0 && rate < 0.5) return rate;
  throw new InvalidArgumentError("Expected a rate above 0 and below 50%, such as 2% or 0.02.");
}
