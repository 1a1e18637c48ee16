import { Command, CommanderError, Option } from "commander";
import { SOURCES } from "../detectors/subject.js";
import { BartizanError } from "../errors.js";
import { packageVersion } from "../package.js";
import { addClientCommands } from "./editors/commands.js";
import type { EvaluateOptions } from "./evaluate/index.js";
import { Exit, FAIL_LEVELS } from "./exit.js";
import { withEncodingFlag, withFileFlags, withPipelineFlags } from "./flags.js";
import { addGatewayCommands } from "./gateway/commands.js";
import { exitStatusHelp } from "./help.js";
import { addHookCommands } from "./hook/commands.js";
import { addInboxCommands } from "./inbox/commands.js";
import { addModelProxyCommand } from "./model-proxy/commands.js";
import { declareRules } from "./rules/declare.js";
import { scanCommand, type ScanOptions } from "./scan/index.js";
import { addRangeCommands } from "./range/commands.js";
import { addServiceCommands } from "./service/commands.js";
import { addTuneCommand } from "./tune/commands.js";
import { printError } from "./terminal.js";

const program = new Command("bartizan")
  .description("A firewall for AI agents: judges what they read, do and send.")
  .version(packageVersion())
  .exitOverride()
  .showHelpAfterError("(add --help for usage)")
  .addHelpText("afterAll", ({ command }) => exitStatusHelp(command));

function judging(command: Command, formats: readonly string[]): Command {
  return withPipelineFlags(command)
    .addOption(new Option("--format <format>", "how to print results").choices(formats).default("text"))
    .addOption(
      new Option("--fail-on <decision>", "what makes the exit status 1")
        .choices(FAIL_LEVELS)
        .default("review"),
    )
    .option("--verbose", "show every finding, also those too faint to hold anything");
}

judging(
  withFileFlags(program.command("scan"))
    .description("look for prompt injection in files, folders or text")
    .argument("[paths...]", "files and folders, or - for standard input")
    .option("--text <text>", "scan this text")
    .addOption(
      new Option(
        "--source <source>",
        "where it comes from (default: user for --text, else document or skill)",
      ).choices([...SOURCES, "skill"]),
    )
    .option("--no-ignore", "also scan what .gitignore files exclude"),
  ["text", "json", "sarif"],
).action(async (paths: string[], options: ScanOptions) => {
  process.exitCode = await scanCommand(paths, options);
});

judging(
  withEncodingFlag(program.command("evaluate"))
    .description("judge a context, action, output, mcp or trace envelope")
    .argument("[file]", "one JSON envelope, JSON Lines of them, or saved OTLP JSON; - for standard input"),
  ["text", "json"],
).action(async (file: string | undefined, options: EvaluateOptions) => {
  const { evaluateCommand } = await import("./evaluate/index.js");
  process.exitCode = await evaluateCommand(file, options);
});

addGatewayCommands(program);
addModelProxyCommand(program);
addClientCommands(program, judging);
addHookCommands(program);
addInboxCommands(program);
addTuneCommand(program);
addRangeCommands(program);
addServiceCommands(program);
declareRules(program);

// A reader such as `head` may leave early. The rest was then not checked, so the status is not clean.
process.stdout.on("error", () => process.exit(Exit.error));

program.parseAsync().catch((error: unknown) => {
  if (error instanceof BartizanError) printError(error.message);
  else if (!(error instanceof CommanderError)) console.error(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? Exit.clean : Exit.error;
});
