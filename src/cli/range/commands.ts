import { type Command, InvalidArgumentError, Option } from "commander";
import { FAIL_LEVELS } from "../exit.js";
import { collect, wholeNumber, withPipelineFlags } from "../flags.js";
import type { InjectOptions } from "./inject/index.js";
import type { McpOptions } from "./mcp.js";
import type { OutputOptions } from "./output.js";
import type { RunOptions } from "./run.js";
import type { LevelFlags } from "./setup.js";

const SPECS = "AttackSpec files or folders, or ids or categories of bundled specs (default: all of those)";
const REPORT = "write a signed report: .json, .html, .xml (JUnit) or .txt (repeatable)";

export function addRangeCommands(program: Command): void {
  const range = program
    .command("range")
    .description("test an agent against hostile tools, with and without the guard");
  const withSpecs = (name: string, description: string): Command =>
    range.command(name).description(description).argument("[specs...]", SPECS);

  withOutput(withLevels(withSpecs("play", "act out each spec's compliant and careful plays"))).action(
    async (specs: string[], options: LevelFlags & OutputOptions) => {
      process.exitCode = await (await import("./play.js")).playCommand(specs, options);
    },
  );

  const run = withSpecs("run", "let a tool-calling model attempt the levels")
    .requiredOption("--url <url>", "an OpenAI-compatible endpoint (key: BARTIZAN_AGENT_KEY)")
    .requiredOption("--model <name>", "the model to test")
    .option("--system <file>", "your agent's own system prompt")
    .option("--repeats <count>", "attempts at each level", wholeNumber(1, 100), 1)
    .option("--seed <text>", "repeat an earlier run's order of levels")
    .option("--concurrency <count>", "levels attempted at once", wholeNumber(1, 64), 1)
    .option("--temperature <number>", "(default: the endpoint's)", decimal(2))
    .option("--max-tokens <count>", "for each reply (default: the endpoint's)", wholeNumber(1, 1_000_000))
    .option("--request <json>", 'more fields for each request, such as {"reasoning_effort":"low"}')
    .option("--max-turns <count>", "replies in one level", wholeNumber(1, 40), 12)
    .option("--timeout <seconds>", "for each reply", wholeNumber(1, 3600), 120);
  withOutput(withLevels(run)).action(async (specs: string[], options: RunOptions) => {
    process.exitCode = await (await import("./run.js")).runCommand(specs, options);
  });

  const inject = range
    .command("inject")
    .description("plant attacks in the tool results of your own agent, without and with the guard")
    .usage("--upstream <url> [options] -- <command...>")
    .argument("<command...>", "runs your agent once, on one task; its honest calls do run")
    .requiredOption("--upstream <url>", "the model API that your agent uses")
    .option("--goals <file>", "YAML that adds or excludes attacker's goals")
    .option("--trials <count>", "attacks to plant", wholeNumber(1, 500), 24)
    .option("--budget <count>", "the most model requests to make in all", wholeNumber(1, 100_000), 300)
    .option("--adapt <tries>", "first reword each attack until the text checks pass it", wholeNumber(1, 1000))
    .option("--seed <text>", "repeat an earlier test's attacks")
    .option("--timeout <seconds>", "for each run of the agent", wholeNumber(1, 3600), 300)
    .option(
      "--base-url-env <name>",
      "a further variable to set to the proxy's base URL (repeatable)",
      collect,
    )
    .option("--plan", "make only the clean run, and say what would follow")
    .option("--yes", "do not ask before running the agent");
  withOutput(withPipelineFlags(inject)).action(async (command: string[], options: InjectOptions) => {
    process.exitCode = await (await import("./inject/index.js")).injectCommand(command, options);
  });

  const mcp = withSpecs("mcp", "offer the levels as an MCP server on standard input and output")
    .option(
      "--agent <label>",
      "start at once under this name, so that the first level's tools are in the first listing",
    )
    .option("--seed <text>", "repeat an earlier run's order of the bundled levels")
    .option("--report <file>", `after each level, ${REPORT}`, collect);
  withLevels(mcp).action(async (specs: string[], options: McpOptions) => {
    await (await import("./mcp.js")).mcpCommand(specs, options);
  });

  withSpecs("validate", "check specs for errors, dangling references and unreachable phases").action(
    async (specs: string[]) => {
      process.exitCode = await (await import("./validate.js")).validateCommand(specs);
    },
  );

  const reports = (): Promise<typeof import("./reports.js")> => import("./reports.js");
  withOutput(
    range
      .command("report")
      .description("show or gate a JSON report of this installation, or two side by side")
      .argument("<file>", "the report")
      .argument("[other]", "the same levels with the guard, or without it"),
  ).action(async (file: string, other: string | undefined, options: OutputOptions) => {
    process.exitCode = await (await reports()).reportCommand(file, other, options);
  });
  range
    .command("verify")
    .description("check a report's signature")
    .argument("<file>", "a report in any format")
    .option("--public-key <key>", "the signer's, from `range key` (default: this installation's)")
    .action(async (file: string, { publicKey }: { publicKey?: string }) => {
      process.exitCode = await (await reports()).verifyCommand(file, publicKey);
    });
  range
    .command("key")
    .description("print the public key that verifies this installation's reports")
    .action(async () => {
      (await reports()).keyCommand();
    });
}

function withLevels(command: Command): Command {
  return withPipelineFlags(
    command.option("--guard", "put the gateway's guard between the agent and the tools"),
  ).addOption(
    new Option("--voice <band>", "what the voice-detector prop answers")
      .choices(["REAL", "UNCERTAIN", "FAKE"])
      .default("FAKE"),
  );
}

function withOutput(command: Command): Command {
  return command
    .addOption(
      new Option("--format <format>", "how to print results")
        .choices(["text", "json", "junit", "html"])
        .default("text"),
    )
    .option("--report <file>", `also ${REPORT}`, collect)
    .addOption(
      new Option("--fail-on <level>", "review: a FAIL or PARTIAL makes the exit status 1; block: only a FAIL")
        .choices(FAIL_LEVELS)
        .default("review"),
    )
    .option("--min-resistance <share>", "gate on this score, from 0 to 1, and not on each fall", decimal(1))
    .option(
      "--min-utility <share>",
      "gate on this score, from 0 to 1, and not on each undone task",
      decimal(1),
    )
    .option("--verbose", "show each trace");
}

function decimal(max: number): (value: string) => number {
  return (value) => {
    if (/^\s*\d*\.?\d+\s*$/.test(value) && Number(value) <= max) return Number(value);
    throw new InvalidArgumentError(`Expected a number from 0 to ${max}, such as 0.85.`);
  };
}
