import { isIPv6 } from "node:net";
import { type Command, InvalidArgumentError, Option } from "commander";
import { PROFILES } from "../rules/rule.js";

/** Parses a flag that may be repeated. */
export function collect(value: string, values: readonly string[] = []): string[] {
  return [...values, value];
}

export function wholeNumber(min: number, max: number): (value: string) => number {
  return (value) => {
    if (/^\s*\d+\s*$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}

/** Parses `[HOST:]PORT`. An IPv6 address keeps its brackets. */
export function listenAddress(value: string): { host: string; port: number } {
  const [, host = "127.0.0.1", port] = /^(?:(\[[\da-f:.]+\]|[^:]+)?:)?(\d{1,5})$/i.exec(value) ?? [];
  if (Number(port) <= 65_535) return { host, port: Number(port) };
  throw new InvalidArgumentError("Expected a port such as 8765, or an address such as 127.0.0.1:8765.");
}

/** `--allow-host`. Only the name is compared with a request's, so a scheme, port or path is dropped. */
export function allowHostOption(): Option {
  return new Option("--allow-host <name>", "a host name under which clients reach it (repeatable)").argParser(
    (value, names?: string[]) => {
      const host = isIPv6(value) ? `[${value}]` : value;
      const name = URL.parse(host.includes("://") ? host : `http://${host}`)?.hostname ?? "";
      if (/^(?:[\w.-]+|\[.*\])$/.test(name)) return collect(name, names);
      throw new InvalidArgumentError("Expected one host name, such as guard.example.com.");
    },
  );
}

/** The flags that `proxy` and `model-proxy` share. */
export function withProxyFlags(command: Command): Command {
  return withPipelineFlags(
    command
      .addOption(
        new Option("--mode <mode>", "observe only records")
          .choices(["enforce", "observe"])
          .default("enforce"),
      )
      .addOption(allowHostOption())
      .option("--retention-days <days>", "how long its verdicts are kept", wholeNumber(1, 36_500), 30),
  );
}

/** The flags that choose the rules, the policies and the provider. */
export function withPipelineFlags(command: Command): Command {
  command
    .option(
      "--rules <path>",
      "add your own Agent Threat Rules, from a file, folder or STIX bundle (repeatable)",
      collect,
    )
    .addOption(new Option("--profile <profile>", "run only the rules of these methods").choices(PROFILES))
    .option("--policy <id-or-file>", "default, strict, permissive, or a policy of your own")
    .option(
      "--policies <path>",
      "load policies to choose by id, from a file or folder (repeatable)",
      collect,
    );
  return withProviderFlags(command);
}

export function withProviderFlags(command: Command): Command {
  return command
    .option("--onnx <model>", "add a local ONNX classifier's opinion, by hub name or folder")
    .option("--onnx-label <label>", "the classifier's label for an attack, if its name does not say so")
    .option(
      "--judge-url <url>",
      "add the opinion of a judge at an OpenAI-compatible endpoint (key: BARTIZAN_JUDGE_KEY)",
    )
    .option("--judge-model <name>", "the judge's model");
}

export function withEncodingFlag(command: Command): Command {
  return command.option(
    "--encoding <name>",
    "of text that has no byte order mark and declares no charset (default: utf-8)",
  );
}

/** The flags of the commands that read many files, and can gate a build. */
export function withFileFlags(command: Command): Command {
  return withEncodingFlag(command)
    .option("--exclude <glob>", "leave out what matches, written as in .gitignore (repeatable)", collect)
    .option("--baseline <file>", "set aside the findings that this file records")
    .option("--write-baseline <file>", "record every finding in this file, and accept it");
}
