import { type Command, Option } from "commander";
import { collect, listenAddress, wholeNumber, withPipelineFlags } from "../flags.js";
import type { ModelProxyFlags } from "./serve.js";

export function addModelProxyCommand(program: Command): void {
  withPipelineFlags(
    program
      .command("model-proxy")
      .description("guard any agent: stand between it and an OpenAI or Anthropic API")
      .requiredOption("--upstream <url>", "the model API; each request's path is appended to it")
      .requiredOption(
        "--listen <[host:]port>",
        "where to listen; on loopback unless a host is given",
        listenAddress,
      )
      .addOption(
        new Option("--mode <mode>", "observe only logs").choices(["enforce", "observe"]).default("enforce"),
      )
      .option(
        "--allowed-data <classes>",
        "the data classes that answers may show, with commas; all or none (default: the built-in ones but secret)",
      )
      .option("--allow-host <name>", "a further name that clients reach it by (repeatable)", collect)
      .option("--max-body-size <MiB>", "the largest request", wholeNumber(1, 256), 32)
      .option("--retention-days <days>", "how long its verdicts are kept", wholeNumber(1, 36_500), 30),
  ).action(async (flags: ModelProxyFlags) => {
    const { modelProxyCommand } = await import("./serve.js");
    process.exitCode = await modelProxyCommand(flags);
  });
}
