import { workerData } from "piscina";
import { BartizanError } from "../../errors.js";
import { providerOf } from "../../guard/provider-flags.js";
import { runJob, type Task } from "./jobs.js";
import { coreFrom, type Setup } from "./setup.js";

/** An error loses its class and its fields between threads, so a refusal travels as data. */
export type WorkerReply =
  { result: unknown } | { refusal: Pick<BartizanError, "code" | "message" | "details"> };

const setup = workerData as Setup;
const core = await coreFrom(setup, await providerOf(setup.provider));

export default async function work(task: Task): Promise<WorkerReply> {
  try {
    return { result: await runJob(core, task) };
  } catch (error) {
    if (!(error instanceof BartizanError)) throw error;
    return { refusal: { code: error.code, message: error.message, details: error.details } };
  }
}
