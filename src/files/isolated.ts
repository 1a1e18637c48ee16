import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { packagePath } from "../package.js";
import type { Extracted, Sink } from "./contents.js";
import type { Task } from "./worker.js";

const MAX_SECONDS = 60;
const MAX_MEMORY_MIB = 1024;
const IDLE_MS = 10_000;

/** Kept between files, since it takes longer to start than most files take to read. */
let idle: { readonly worker: Worker; readonly timer: NodeJS.Timeout } | undefined;
/** One file at a time, so that each is measured alone. */
let queue: Promise<unknown> = Promise.resolve();

/**
 * Reads a PDF or an old Word file on another thread. Their libraries have no limits of their own, and a thread can be
 * stopped; PDF.js also changes global objects, which an application that embeds the guard must not see.
 */
export async function readIsolated(format: Task["format"], bytes: Buffer, sink: Sink): Promise<void> {
  const run = queue.then(() => extract({ format, bytes }));
  queue = run.catch(() => undefined);
  const { texts, gaps, files } = await run;
  sink.reserve(
    [...texts.map(({ text }) => text), ...files.map((file) => file.bytes)].reduce(
      (sum, { length }) => sum + length,
      0,
    ),
  );
  for (const { name, text } of texts) sink.within(name).text(text);
  for (const { name, kind, reason } of gaps)
    (name === undefined ? sink : sink.within(name)).gap(kind, reason);
  for (const { name, bytes } of files) await sink.within(name).file(Buffer.from(bytes), { name });
}

async function extract(task: Task): Promise<Extracted> {
  clearTimeout(idle?.timer);
  const worker = idle?.worker ?? startWorker();
  idle = undefined;
  const stop = new AbortController();
  const deadline = Date.now() + 1000 * MAX_SECONDS;
  // A thread's own limits leave out buffers, which is where a compressed stream unpacks.
  const ceiling = process.memoryUsage.rss() + MAX_MEMORY_MIB * 2 ** 20;
  const watch = setInterval(() => {
    if (process.memoryUsage.rss() > ceiling) stop.abort(`needs more than ${MAX_MEMORY_MIB} MiB to read`);
    if (Date.now() > deadline) stop.abort(`takes more than ${MAX_SECONDS} s to read`);
  }, 50);
  let reply: Extracted | string;
  try {
    worker.postMessage(task);
    [reply] = (await once(worker, "message", { signal: stop.signal })) as [Extracted | string];
  } catch (error) {
    await worker.terminate();
    throw new Error(stop.signal.aborted ? String(stop.signal.reason) : "its reader failed", { cause: error });
  } finally {
    clearInterval(watch);
  }
  const timer = setTimeout(() => {
    idle = undefined;
    void worker.terminate();
  }, IDLE_MS);
  idle = { worker, timer: timer.unref() };
  if (typeof reply === "string") throw new Error(reply);
  return reply;
}

function startWorker(): Worker {
  const worker = new Worker(packagePath("dist/document-worker.js"), { execArgv: [] });
  // A library may fail after it has answered, which must not end the whole process.
  worker.on("error", () => {
    if (idle?.worker !== worker) return;
    clearTimeout(idle.timer);
    idle = undefined;
  });
  worker.unref();
  return worker;
}
