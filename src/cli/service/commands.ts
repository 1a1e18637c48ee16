import { type Command, Option } from "commander";
import { DEFAULTS, MAX_AMOUNT, MAX_KEY_NAME } from "../../server/defaults.js";
import type { KeyOptions } from "../../store/keys.js";
import { allowHostOption, wholeNumber, withPipelineFlags } from "../flags.js";
import type { ServeOptions } from "./serve.js";

const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"];

export function addServiceCommands(program: Command): void {
  addServe(program.command("serve").description("run the HTTP service and its console"));
  addKeys(program.command("keys").description("manage the service's API keys, and sign in to its console"));
}

function addServe(serve: Command): void {
  const count = (flags: string, description: string, value: number, min: number, max: number): Option =>
    new Option(flags, description).argParser(wholeNumber(min, max)).default(value);
  const options = [
    new Option("--host <address>", "where to listen").default(DEFAULTS.host).env("BARTIZAN_HOST"),
    count("--port <port>", "0 takes any free port", DEFAULTS.port, 0, 65_535).env("BARTIZAN_PORT"),
    allowHostOption(),
    count(
      "--rate-limit <requests>",
      "a minute, for a key with no limit of its own",
      DEFAULTS.rateLimit,
      1,
      MAX_AMOUNT,
    ),
    count("--retention-days <days>", "how long verdicts are kept", DEFAULTS.retentionDays, 1, 36_500),
    count(
      "--request-timeout <seconds>",
      "how long a client may take to send",
      DEFAULTS.requestTimeout,
      1,
      3600,
    ),
    count("--workers <threads>", "the most threads that judge large inputs", DEFAULTS.workers, 1, 256),
    count("--queue <inputs>", "how many large inputs may wait for a thread", DEFAULTS.queue, 0, 10_000),
    new Option("--disabled", "refuse to judge, and keep the rest running"),
    new Option("--log-level <level>", "of the JSON log on standard error")
      .choices(LOG_LEVELS)
      .default("info"),
  ];
  for (const option of options) serve.addOption(option);
  withPipelineFlags(serve).action(async (chosen: ServeOptions) => {
    await (await import("./serve.js")).serveCommand(chosen);
  });
}

function addKeys(keys: Command): void {
  const load = (): Promise<typeof import("./keys.js")> => import("./keys.js");
  keys
    .command("create")
    .description("make a key and print it, this once")
    .option("--name <name>", `to tell it from others, in at most ${MAX_KEY_NAME} characters`)
    .option(
      "--credits <credits>",
      "a quota, at one for each verdict (default: unlimited)",
      wholeNumber(0, MAX_AMOUNT),
    )
    .option("--rate-limit <requests>", "a minute (default: the service's)", wholeNumber(1, MAX_AMOUNT))
    .option("--policy <id>", "the one policy that it may use, on every route (default: the service's)")
    .option("--admin", "may manage keys, read every verdict and sign in from a browser")
    .action(async (options: KeyOptions) => (await load()).createCommand(options));
  keys
    .command("link")
    .description("print a link that signs a browser in to the console, once")
    .argument("[key]", "an admin key's id or name (default: the first)")
    .option(
      "--url <address>",
      "where the browser reaches the service",
      `http://${DEFAULTS.host}:${process.env.BARTIZAN_PORT ?? DEFAULTS.port}`,
    )
    .action(async (which: string | undefined, { url }: { url: string }) =>
      (await load()).linkCommand(which, url),
    );
  keys
    .command("list")
    .description("show every key, without its secret part")
    .addOption(new Option("--format <format>", "how to print them").choices(["text", "json"]).default("text"))
    .action(async ({ format }: { format: string }) => (await load()).listCommand(format));
  keys
    .command("revoke")
    .description("stop a key for good, on every instance at once")
    .argument("<key>", "its id or name, or the key itself")
    .action(async (which: string) => (await load()).revokeCommand(which));
  keys
    .command("topup")
    .description("add credits to a key's quota")
    .argument("<key>", "its id or name, or the key itself")
    .argument("[credits]", "how many to add", wholeNumber(1, MAX_AMOUNT))
    .option("--credits <credits>", "the same, as a flag", wholeNumber(1, MAX_AMOUNT))
    .action(async (which: string, credits: number | undefined, options: { credits?: number }) =>
      (await load()).topUpCommand(which, credits ?? options.credits),
    );
}
