import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { BartizanError, causeOf } from "../../errors.js";
import { reportOn, type ToolHost, totalsOf } from "../../range/control-tools.js";
import { rangeServer } from "../../range/mcp.js";
import { freshSeed, Run, shuffled } from "../../range/run.js";
import { STANDARD_INPUT } from "../scan/inputs.js";
import { printable, printError } from "../terminal.js";
import { checkDestinations, signingKey, writeReports } from "./output.js";
import { type LevelFlags, setupOf } from "./setup.js";
import { loadSpecs } from "./specs.js";

export interface McpOptions extends LevelFlags {
  readonly agent?: string;
  readonly seed?: string;
  readonly report?: readonly string[];
}

export async function mcpCommand(names: readonly string[], options: McpOptions): Promise<void> {
  if (names.includes(STANDARD_INPUT))
    throw new BartizanError("INVALID_SETTING", "standard input carries MCP here, so give the specs as files");
  checkDestinations(options.report);
  const { guard, chosen } = await setupOf(options);
  const seed = options.seed ?? (names.length === 0 ? freshSeed() : undefined);
  const given = await loadSpecs(names);
  const specs = seed === undefined ? given : shuffled(given, seed);
  const host: ToolHost = {
    specs,
    signingKey,
    start: (agent) => Run.open(specs, { agent, guard, seed, results: [] }, chosen),
  };
  if (options.agent !== undefined) host.run = await host.start(options.agent);
  let saved = 0;

  /** After each level, because a client may kill its servers without notice. */
  function save(): void {
    const { run } = host;
    if (!run || run.state.results.length === saved) return;
    saved = run.state.results.length;
    process.stderr.write(`${saved} of ${specs.length} levels. ${printable(totalsOf(run).summary)}\n`);
    try {
      writeReports(reportOn(run), { failOn: "review", report: options.report });
    } catch (error) {
      printError(causeOf(error));
    }
  }

  // An agent that does the task and then stops has still earned a verdict.
  process.stdin.once("end", () => {
    if (host.run?.isLevelTouched) void host.run.complete().then(save);
  });
  serveStdio(() => rangeServer(host, save));
}
