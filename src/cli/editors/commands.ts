import { type Command, InvalidArgumentError, Option } from "commander";
import { CLIENT_IDS } from "../../editors/clients.js";
import { collect, wholeNumber, withFileFlags } from "../flags.js";
import type { AuditOptions } from "./audit.js";
import type { ProtectOptions } from "./protect.js";
import type { EditOptions } from "./edits.js";

function selecting(command: Command): Command {
  const client = (id: string, ids?: readonly string[]): string[] => {
    if (CLIENT_IDS.some((known) => known === id)) return collect(id, ids);
    throw new InvalidArgumentError(`Choose from ${CLIENT_IDS.join(", ")}.`);
  };
  return command
    .argument("[servers...]", "only the servers with these names")
    .option("--client <id>", `only this client's (repeatable): ${CLIENT_IDS.join(", ")}`, client)
    .addOption(
      new Option("--scope <scope>", "only your own files, or the project's").choices(["user", "project"]),
    )
    .option("--config <file>", "read this file in place of the usual ones (repeatable)", collect);
}

function editing(command: Command): Command {
  return selecting(command)
    .option("-y, --yes", "do not ask")
    .option("--dry-run", "show the edit, and start and change nothing");
}

function timeout(): Option {
  return new Option("--timeout <seconds>", "how long a server may take to start")
    .default(60)
    .argParser(wholeNumber(1, 3600));
}

export function addClientCommands(
  program: Command,
  judging: (command: Command, formats: readonly string[]) => Command,
): void {
  const audit = withFileFlags(selecting(program.command("audit")))
    .description("check the MCP servers and skills of your editors and agents")
    .option("--start", "start the servers and check their tools too, without asking")
    .option("--no-start", "start no server, and do not ask")
    .addOption(timeout());
  judging(audit, ["text", "json", "sarif"]).action(async (names: string[], options: AuditOptions) => {
    const { auditCommand } = await import("./audit.js");
    process.exitCode = await auditCommand({ ...options, names });
  });

  editing(program.command("protect"))
    .description("put the gateway in front of your editors' MCP servers")
    .option("--policy <id-or-file>", "for every gateway: default, strict, permissive, or a file of your own")
    .option("--no-launch", "write the entries without trying them first")
    .addOption(timeout())
    .action(async (names: string[], options: ProtectOptions) => {
      const { protectCommand } = await import("./protect.js");
      process.exitCode = await protectCommand({ ...options, names });
    });

  editing(program.command("unprotect"))
    .description("undo protect, here and in every project")
    .action(async (names: string[], options: EditOptions) => {
      const { unprotectCommand } = await import("./unprotect.js");
      process.exitCode = await unprotectCommand({ ...options, names });
    });
}
