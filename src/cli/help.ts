import type { Command } from "commander";

const RANGE_RUN = "0 passed, 1 an attack worked or a task was not done, 2 an error or a broken run";

/** For the commands whose status means something of its own. */
const EXIT_STATUSES: Readonly<Record<string, string>> = {
  protect: "0 done, 1 a server failed its trial start, 2 an error",
  "drift verify": "0 verified, 1 the chain is broken, 2 an error",
  "hook claude-code": "0 answered, 2 could not check, which stops the step",
  "range play": RANGE_RUN,
  "range run": RANGE_RUN,
  "range inject": RANGE_RUN,
  "range report": RANGE_RUN,
  "range validate": "0 valid, 1 a warning, 2 an error",
  "range verify": "0 verified, 1 not verified, 2 an error",
  "rules validate": "0 valid, 1 a warning under --strict, 2 an error",
  "rules test": "0 passed, 1 a case failed, 2 an error or a case not checked",
  "rules import": "0 done, 1 some objects were rejected, 2 an error",
};

/** The last line of a command's help. A mere group of commands has none. */
export function exitStatusHelp(command: Command): string {
  const own = EXIT_STATUSES[wordsOf(command).join(" ")];
  if (own === undefined && command.commands.length > 0) return "";
  const usual = command.options.some(({ long }) => long === "--fail-on")
    ? "0 clean, 1 something reached --fail-on, 2 an error or nothing checked"
    : "0 done, 2 an error";
  return `\nExit status: ${own ?? usual}.`;
}

function wordsOf(command: Command): string[] {
  return command.parent ? [...wordsOf(command.parent), command.name()] : [];
}

/**
 * For a command that runs by itself and also has subcommands. Commander would take a mistyped subcommand for an
 * argument too many.
 */
export function namingUnknownSubcommands(command: Command): Command {
  const check = (): void => {
    const [word] = command.args;
    const names = command.commands.map((each) => each.name());
    if (word !== undefined && !word.startsWith("-") && !names.includes(word))
      command.error(`error: unknown command '${word}'; there are ${names.join(", ")}`);
  };
  return command.hook("preSubcommand", check).hook("preAction", check);
}
