import { resolve } from "node:path";
import { fewAtOnce } from "../../editors/launch.js";
import type { Machine } from "../../editors/places.js";
import { type Change, planProtection } from "../../editors/protect/plan.js";
import { Records } from "../../editors/protect/records.js";
import { type Trial, tryLaunch } from "../../editors/protect/trial.js";
import { LAUNCHER } from "../../editors/proxy-call.js";
import { maskerOf, secretsIn } from "../../editors/secrets.js";
import { findServers, type Server } from "../../editors/servers.js";
import { loadPolicies } from "../../guard/policy/load.js";
import { Exit } from "../exit.js";
import { Progress } from "../progress.js";
import { counted, paint, print, printable, printError } from "../terminal.js";
import {
  type EditOptions,
  isConfirmed,
  labelOf,
  printProblems,
  restartAdvice,
  showChanges,
  writeChanges,
} from "./edits.js";
import { nothingFound, shortPath, thisMachine } from "./person.js";

export interface ProtectOptions extends EditOptions {
  readonly launch: boolean;
  readonly timeout: number;
  readonly policy?: string;
}

export async function protectCommand(options: ProtectOptions): Promise<number> {
  const machine = thisMachine();
  const policy = await checkedPolicy(options.policy);
  const records = new Records(machine.env);
  const { servers, problems } = findServers(machine, options);
  printProblems([...records.problems, ...problems]);
  if (servers.length === 0) {
    if (problems.length === 0) printError(nothingFound("MCP server", options));
    return Exit.error;
  }
  const { changes, already, leftAlone } = planProtection(servers, records, machine, policy);
  showChanges(changes);
  for (const { server, reason } of leftAlone) report(server, `left alone: ${reason}`);
  for (const note of notesOn(changes, machine)) print(printable(`Note: ${note}`));

  const count = counted(changes.length, "server");
  if (options.dryRun) {
    print(paint("bold", `Would protect ${count}; ${already.length} already protected. Nothing was changed.`));
    return problems.length > 0 ? Exit.error : Exit.clean;
  }
  const question = options.launch ? `Start ${count} once to try this, and then write it?` : "Write this?";
  if (changes.length > 0 && !(await isConfirmed(question, options))) return Exit.error;

  const trials = options.launch ? await tryAll(changes, machine, options) : [];
  const passed = changes.flatMap((change, index) => {
    const trial = trials[index];
    if (trial?.outcome === "works")
      return trial.entry === change.entry ? change : { ...change, entry: trial.entry };
    return !trial || trial.outcome === "untried" || trial.outcome === "needs-login" ? change : [];
  });
  const amended = passed.filter((change) => !changes.includes(change));
  if (amended.length > 0) {
    print("\nThese start only with this terminal's PATH, so their entries get it:");
    showChanges(amended);
    if (!(await isConfirmed("Write this?", options))) return Exit.error;
  }

  const written = writeChanges(passed, records);
  const failed = trials.filter(({ outcome }) => outcome === "fails").length;
  if (failed > 0)
    print("If a server that failed here works in your editor, --no-launch writes its entry untried.");
  const rest = `${already.length} already protected, ${servers.length - already.length - written.length} left alone`;
  print(paint("bold", `Protected ${counted(written.length, "server")}; ${rest}.${restartAdvice(written)}`));
  const logins = trials.flatMap((trial, index) =>
    trial.outcome === "needs-login" && written.includes(changes[index]!) ? trial.command : [],
  );
  if (logins.length > 0) print(`${counted(logins.length, "server")} will work only after you sign in:`);
  for (const command of logins) print(`  ${printable(command)}`);
  if (problems.length > 0 || written.length < passed.length) return Exit.error;
  return failed > 0 ? Exit.held : Exit.clean;
}

/** A proxy with a bad policy would not start, and an editor starts it in a folder of its own choice. */
async function checkedPolicy(policy: string | undefined): Promise<string | undefined> {
  if (policy === undefined) return undefined;
  await loadPolicies(policy);
  return (await loadPolicies()).byId.has(policy) ? policy : resolve(policy);
}

async function tryAll(
  changes: readonly Change[],
  machine: Machine,
  { timeout }: ProtectOptions,
): Promise<Trial[]> {
  const progress = new Progress();
  let done = 0;
  const timer = setInterval(() => {
    progress.update(`Trying servers: ${done} of ${changes.length} done`);
  }, 250);
  try {
    return await fewAtOnce(changes, async (change) => {
      const trial = await tryLaunch(change, machine, 1000 * timeout);
      done++;
      progress.clear();
      report(change.server, maskerOf(change.server.entry)(describe(trial)));
      return trial;
    });
  } finally {
    clearInterval(timer);
  }
}

function describe(trial: Trial): string {
  if (trial.outcome === "works") {
    const { tools, withheld } = trial;
    const rest =
      withheld > 0
        ? `; ${counted(withheld, "definition")} withheld (\`bartizan audit --start\` shows why)`
        : "";
    return `works through the gateway, with ${counted(tools, "tool")}${rest}`;
  }
  if (trial.outcome === "needs-login") return "uses OAuth, and the gateway can sign in to it";
  const lead = { untried: "not tried", "signs-in": "left alone", fails: "left alone, as its launch failed" };
  return `${lead[trial.outcome]}: ${trial.reason}`;
}

function report(server: Server, what: string): void {
  print(printable(`${labelOf(server)} (${server.client.title}): ${what}`));
}

function notesOn(changes: readonly Change[], { env }: Machine): string[] {
  if (changes.length === 0) return [];
  const notes = new Set<string>();
  for (const { server } of changes) {
    const { scope, path, name, target } = server;
    if (scope === "project")
      notes.add(
        `${shortPath(path)} will hold this machine's paths. Do not commit it so, or use --scope user.`,
      );
    if (target.transport !== "stdio" && secretsIn({ url: target.url }).length > 0)
      notes.add(
        `the URL of ${name} holds a secret, which other users of this machine could see in a list of processes.`,
      );
  }
  if (/[\\/]_npx[\\/]/.test(LAUNCHER.cli))
    notes.add(
      "Bartizan is running from npx's cache, which can be emptied. Install it, and run protect again.",
    );
  for (const name of ["BARTIZAN_DATABASE_URL", "BARTIZAN_SECRET"].filter((variable) => env[variable]))
    notes.add(
      `${name} is a secret and is not written. Set it for your editor too, or the two will not share state.`,
    );
  return [...notes];
}
