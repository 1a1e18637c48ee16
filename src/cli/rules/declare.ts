import { type Command, Option } from "commander";
import { METHODS, SEVERITIES } from "../../rules/rule.js";

type Commands = typeof import("./index.js");

const PATHS = "YAML files, folders of them, or STIX bundles";

export function declareRules(program: Command): void {
  const rules = program.command("rules").description("write, check and share Agent Threat Rules");
  const command = (name: keyof Commands, usage: string, description: string, formats: string[]): Command =>
    rules
      .command(usage)
      .description(description)
      .addOption(new Option("--format <format>", "how to print results").choices(formats).default(formats[0]))
      .action(async (given: unknown, options: unknown) => {
        process.exitCode = await (await import("./index.js"))[name](given as never, options as never);
      });
  const filtered = (each: Command): Command =>
    each
      .option("--category <category>", "only this category, such as prompt-injection")
      .addOption(new Option("--method <method>", "only this method").choices([...METHODS, "built-in"]))
      .addOption(new Option("--severity <severity>", "only this severity").choices(SEVERITIES))
      .option("--reference <id>", "only those that cite this, such as LLM01, AML.T0051 or a CVE");
  const formats = ["text", "json"];

  filtered(
    command(
      "list",
      "list [paths...]",
      `list the bundled rules and built-in checks, or the rules in ${PATHS}`,
      formats,
    ),
  ).option(
    "--coverage [framework]",
    "count rules by the entries of every framework, or of one such as owasp_llm",
  );
  filtered(
    command("show", "show [ids-or-paths...]", "print rules or built-in checks in full", formats),
  ).option("--coverage [framework]", "count them by the entries of each framework instead");
  command("validate", "validate [paths...]", "find mistakes, and slow or noisy patterns", formats).option(
    "--strict",
    "make a warning exit with status 1",
  );
  filtered(command("test", "test [paths...]", "run the cases that rules carry", formats))
    .option(
      "--judge-url <url>",
      "answer semantic rules at an OpenAI-compatible endpoint (key: BARTIZAN_JUDGE_KEY)",
    )
    .option("--judge-model <name>", "the judge's model");
  filtered(
    command("exportRules", "export [paths...]", "print the community pack, or your rules, as STIX 2.1", [
      "stix",
    ]),
  )
    .option("--out <file>", "write the bundle to this file")
    .addOption(
      new Option("--dialect <dialect>", "oasis renames severity, a name that STIX reserves and ATR requires")
        .choices(["atr", "oasis"])
        .default("atr"),
    );
  command("importRules", "import <bundle>", "turn a STIX bundle into YAML rules", formats).requiredOption(
    "--out <folder>",
    "where to write them",
  );
}
