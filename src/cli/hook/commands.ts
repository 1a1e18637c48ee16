import { type Command, Option } from "commander";
import type { HookOptions } from "../../integrations/claude-code/options.js";
import { collect, withProviderFlags } from "../flags.js";
import { namingUnknownSubcommands } from "../help.js";
import type { InstallOptions } from "./install.js";

export function addHookCommands(program: Command): void {
  const hook = program
    .command("hook")
    .description("guard a coding agent through its hooks")
    .command("claude-code")
    .description("answer one of Claude Code's hooks, read from standard input")
    .configureHelp({ showGlobalOptions: true })
    .addOption(
      new Option("--mode <mode>", "observe only tells you")
        .choices(["enforce", "observe"])
        .default("enforce"),
    )
    .option("--policy <id-or-file>", "default, strict, permissive, or a policy of your own")
    .option("--rules <path>", "add your own Agent Threat Rules (repeatable)", collect)
    .action(async (options: HookOptions) => {
      const { hookCommand } = await import("./answer.js");
      process.exitCode = await hookCommand(options);
    });
  withProviderFlags(hook);

  for (const [name, description] of [
    ["install", "add the hooks to Claude Code's settings"],
    ["uninstall", "take them out again"],
  ] as const) {
    hook
      .command(name)
      .description(description)
      .addOption(
        new Option("--scope <scope>", "all your projects, this one for you, or this one's shared file")
          .choices(["user", "local", "project"])
          .default(name === "install" ? "user" : undefined),
      )
      .option("-y, --yes", "do not ask")
      .option("--dry-run", "show the edit, and change nothing")
      .action(async (_: unknown, command: Command) => {
        process.exitCode = await (
          await import("./install.js")
        )[name](command.optsWithGlobals<InstallOptions>());
      });
  }
  // Set last, so that the subcommands do not inherit it.
  namingUnknownSubcommands(hook).allowExcessArguments();
}
