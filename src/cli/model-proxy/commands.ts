import type { Command } from "commander";
import { listenAddress, wholeNumber, withProxyFlags } from "../flags.js";
import type { ModelProxyFlags } from "./serve.js";

export function addModelProxyCommand(program: Command): void {
  withProxyFlags(
    program
      .command("model-proxy")
      .description("guard any agent: stand between it and an OpenAI or Anthropic API")
      .requiredOption("--upstream <url>", "the model API; each request's path is appended to it")
      .requiredOption(
        "--listen <[host:]port>",
        "where to listen; on loopback unless a host is given",
        listenAddress,
      )
      .option(
        "--allowed-data <classes>",
        "the data classes that answers may show, with commas; all or none (default: the built-in ones but secret)",
      )
      .option("--max-body-size <MiB>", "the largest request", wholeNumber(1, 256), 32),
  ).action(async (flags: ModelProxyFlags) => {
    const { modelProxyCommand } = await import("./serve.js");
    process.exitCode = await modelProxyCommand(flags);
  });
}
