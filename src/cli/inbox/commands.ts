import { type Command, Option } from "commander";
import { wholeNumber } from "../flags.js";
import { namingUnknownSubcommands } from "../help.js";
import type { LogOptions } from "./log.js";

export const PROJECT_EXCEPTIONS = ".bartizan/exceptions.yaml";

export function addInboxCommands(program: Command): void {
  const format = (): Option =>
    new Option("--format <format>", "how to print").choices(["text", "json"]).default("text");
  program
    .command("log")
    .description(
      "list what the gateway, the hooks and the model proxy held, cut or warned of on this machine",
    )
    .argument("[id]", "show this one, with its passage")
    .option("--limit <count>", "list the newest so many", wholeNumber(1, 100_000), 20)
    .addOption(format())
    .action(async (id: string | undefined, options: LogOptions) => {
      (await import("./log.js")).logCommand(id, options);
      (await import("./alerts.js")).warnOfUndelivered();
    });
  program
    .command("alerts")
    .description("deliver the alerts that wait on this machine, and say if any could not be")
    .option("--keep-trying", "try again for up to an hour")
    .action(async (options: { keepTrying?: boolean }) => {
      process.exitCode = await (await import("./alerts.js")).alertsCommand(options);
    });

  const load = (): Promise<typeof import("./exceptions.js")> => import("./exceptions.js");
  const exceptions = namingUnknownSubcommands(program.command("exceptions")).description(
    "manage what `tools allow --always` has settled",
  );
  exceptions
    .command("list", { isDefault: true })
    .description("list them")
    .addOption(format())
    .action(async (options: { format: string }) => {
      (await load()).listCommand(options.format);
    });
  exceptions
    .command("revoke")
    .description("take exceptions back")
    .argument("<ids...>", "from `exceptions list`")
    .action(async (ids: string[]) => {
      (await load()).revokeCommand(ids);
    });
  exceptions
    .command("export")
    .description(`print them as waivers, for a policy or for ${PROJECT_EXCEPTIONS}`)
    .argument("[ids...]", "only these")
    .action(async (ids: string[]) => {
      (await load()).exportCommand(ids);
    });
  exceptions
    .command("trust")
    .description("make a project's exceptions count, until its file changes")
    .argument("[file]", "as `exceptions export` prints it", PROJECT_EXCEPTIONS)
    .option("-y, --yes", "do not ask")
    .action(async (file: string, options: { yes?: boolean }) => {
      process.exitCode = await (await load()).trustCommand(file, options);
    });
}
