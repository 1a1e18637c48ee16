import { planRestoration } from "../../editors/protect/plan.js";
import { Records } from "../../editors/protect/records.js";
import { findServers } from "../../editors/servers.js";
import { Exit } from "../exit.js";
import { counted, paint, print } from "../terminal.js";
import {
  type EditOptions,
  isConfirmed,
  printProblems,
  restartAdvice,
  showChanges,
  writeChanges,
} from "./edits.js";
import { thisMachine } from "./person.js";

export async function unprotectCommand(options: EditOptions): Promise<number> {
  const machine = thisMachine();
  const records = new Records(machine.env);
  const { servers, problems } = findServers(machine, options, records.places);
  printProblems([...records.problems, ...problems]);
  const status = problems.length > 0 ? Exit.error : Exit.clean;
  const changes = planRestoration(servers, records);
  if (changes.length === 0) {
    print("Found no protected server.");
    return status;
  }
  showChanges(changes);
  if (options.dryRun) return status;
  if (!(await isConfirmed(`Take ${counted(changes.length, "server")} out from behind the gateway?`, options)))
    return Exit.error;
  const written = writeChanges(changes, records);
  print(paint("bold", `Restored ${counted(written.length, "server")}.${restartAdvice(written)}`));
  return written.length < changes.length ? Exit.error : status;
}
