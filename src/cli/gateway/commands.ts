import { type Command, Option } from "commander";
import { FAIL_LEVELS } from "../exit.js";
import { collect, listenAddress, wholeNumber, withPipelineFlags, withProxyFlags } from "../flags.js";
import type { DiffOptions } from "./diff.js";
import type { VerifyOptions } from "./evidence.js";
import type { LoginOptions } from "./login.js";
import type { ProxyOptions } from "./proxy.js";
import type { SnapshotOptions } from "./snapshot.js";
import type { ListOptions } from "./tools.js";

export function addGatewayCommands(program: Command): void {
  addProxy(program.command("proxy").description("guard an MCP server, and pin its tools"));
  addLogin(program);
  addTools(program.command("tools").description("show, approve and reject what the proxies have pinned"));
  addDrift(
    program.command("drift").description("compare tool definitions, and export and verify the evidence"),
  );
}

function format(): Option {
  return new Option("--format <format>", "how to print results").choices(["text", "json"]).default("text");
}

function count(flags: string, description: string, value: number, min: number, max: number): Option {
  return new Option(flags, description).argParser(wholeNumber(min, max)).default(value);
}

function withTarget(command: Command): Command {
  return command
    .usage("[options] (--url <url> | -- <command...>)")
    .showHelpAfterError("(put -- before the server's command and its own flags; add --help for usage)")
    .argument("[command...]", "the command that starts a server on stdio")
    .option("--url <url>", "a server on Streamable HTTP")
    .option("--header <name: value>", "send this header to the URL (repeatable)", collect)
    .option(
      "--header-env <name=variable>",
      "send a header with an environment variable's value (repeatable)",
      collect,
    )
    .option("--bearer-env <variable>", "send an environment variable's value as a bearer token");
}

function addProxy(proxy: Command): void {
  withTarget(proxy.requiredOption("--name <name>", "the server's name, which its pins are kept under"))
    .option(
      "--listen <[host:]port>",
      "serve Streamable HTTP at /mcp instead of stdio (token: BARTIZAN_PROXY_TOKEN)",
      listenAddress,
    )
    .addOption(
      count("--timeout <seconds>", "how long a request may go without an answer or progress", 300, 1, 86_400),
    )
    .addOption(
      count("--recheck <seconds>", "how old the last check of the pins may be at a call", 60, 0, 86_400),
    )
    .addOption(count("--max-message-size <MiB>", "in either direction", 16, 1, 256));
  withProxyFlags(proxy).action(async (command: string[], options: ProxyOptions) => {
    process.exitCode = await (await import("./proxy.js")).proxyCommand(command, options);
  });
}

function addLogin(program: Command): void {
  const load = (): Promise<typeof import("./login.js")> => import("./login.js");
  program
    .command("login")
    .description("sign in to a remote MCP server with OAuth; without a name, list the sign-ins")
    .argument("[name]", "a proxy's name")
    .option("--url <url>", "the proxy's URL (default: the one that asked it for a sign-in)")
    .option(
      "--scope <scopes>",
      "ask for exactly these, separated by spaces (default: what the server asks for)",
    )
    .option("--no-browser", "only print the page to open")
    .option("--client-id <id>", "a client that you registered, or the URL of a client metadata document")
    .option("--client-secret-env <variable>", "the environment variable that holds its secret")
    .option("--private-key <file>", "its RSA or EC key in PEM, instead of a secret")
    .option(
      "--redirect-uri <url>",
      "its registered address on loopback (default: any port of 127.0.0.1, /callback)",
    )
    .option("--client-credentials", "sign in as that client itself, with no user or browser")
    .addOption(count("--timeout <seconds>", "how long to wait for the browser", 300, 1, 3600))
    .action(async (name: string | undefined, options: LoginOptions) =>
      (await load()).loginCommand(name, options),
    );
  program
    .command("logout")
    .description("revoke and forget the sign-in to a remote MCP server")
    .argument("<name>", "a proxy's name")
    .option("--url <url>", "only for this URL, if the name has had several")
    .action(async (name: string, options: { url?: string }) =>
      (await load()).logoutCommand(name, options.url),
    );
}

function addTools(tools: Command): void {
  const load = (): Promise<typeof import("./tools.js")> => import("./tools.js");
  tools
    .command("list")
    .description("show the pins, and how each other version differs from its pin")
    .argument("[server]", "a proxy's name (default: all)")
    .option("--all", "also show approved prompts, resources and instructions")
    .addOption(format())
    .action(async (server: string | undefined, options: ListOptions) =>
      (await load()).listCommand(server, options),
    );
  for (const [decision, description] of [
    ["approve", "make a version the pin, also in running proxies"],
    ["reject", "hide a version, and whatever follows it, until one is approved"],
  ] as const) {
    tools
      .command(decision)
      .description(description)
      .argument("<server>", "a proxy's name")
      .argument("<hashes...>", "whole hashes, as `tools list` shows them")
      .action(async (server: string, hashes: string[]) =>
        (await load()).decideCommand(decision, server, hashes),
      );
  }
  tools
    .command("allow")
    .description("let a call or a text that was stopped through, once")
    .argument("<id>", "from the refusal, or from `bartizan log`")
    .option("--always", "let the same call or passage through for good")
    .action(async (id: string, options: { always?: boolean }) => {
      (await import("../inbox/log.js")).allowCommand(id, options);
    });
  withTarget(tools.command("snapshot").description("print a server's tools as JSON, for `drift diff`"))
    .option("--name <name>", "use the OAuth sign-in of the proxy with this name")
    .addOption(count("--timeout <seconds>", "for the whole listing", 60, 1, 3600))
    .action(async (command: string[], options: SnapshotOptions) =>
      (await import("./snapshot.js")).snapshotCommand(command, options),
    );
}

function addDrift(drift: Command): void {
  const load = (): Promise<typeof import("./evidence.js")> => import("./evidence.js");
  const diff = drift
    .command("diff")
    .description("judge what changed between two snapshots")
    .argument("<old>", "a JSON file of {tools: [...]}, or - for standard input")
    .argument("<new>", "another")
    .option("--server-id <id>", "for the records", "")
    .option("--instructions", "also compare the server's instructions")
    .addOption(format())
    .addOption(
      new Option("--fail-on <decision>", "what makes the exit status 1")
        .choices(["change", ...FAIL_LEVELS])
        .default("review"),
    );
  withPipelineFlags(diff).action(async (before: string, after: string, options: DiffOptions) => {
    process.exitCode = await (await import("./diff.js")).diffCommand(before, after, options);
  });
  drift
    .command("log")
    .description("print the signed chain of drift records; as JSON it is an export")
    .addOption(format())
    .action(async (options: { format: string }) => (await load()).logCommand(options.format));
  drift
    .command("key")
    .description("print the public key that this installation signs with")
    .action(async () => {
      (await load()).keyCommand();
    });
  drift
    .command("verify")
    .description("check the chain, and name the first entry that was altered, removed or reordered")
    .argument("[file]", "an export, or - for standard input (default: the store)")
    .option(
      "--public-key <key>",
      "as `drift key` prints it, or a file that holds it (default: this installation's)",
    )
    .option(
      "--head <hash>",
      "an entry's hash that you noted earlier, which shows whether the end was cut off",
    )
    .addOption(format())
    .action(async (file: string | undefined, options: VerifyOptions) => {
      process.exitCode = await (await load()).verifyCommand(file, options);
    });
}
