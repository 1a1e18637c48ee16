import type { Guard } from "bartizan";
import { hostileInputs } from "./hostile.js";
import { contextOf, cpuOf, ms, percentile } from "./measure.js";
import { printTable } from "../table.js";
import { inFreshProcess } from "./processes.js";
import { target } from "./targets.js";

export async function worstCase(guard: Guard, stride: number): Promise<void> {
  const results: { name: string; content: string; cpu: number; decision: string; isCutShort: boolean }[] = [];
  for (const { name, content } of hostileInputs(stride)) {
    const judged = { name, content, decision: "", isCutShort: false };
    const cpu = await cpuOf(async () => {
      const { decision, deterministicFindings } = await guard.evaluate(contextOf(content));
      Object.assign(judged, {
        decision,
        isCutShort: deterministicFindings.some(({ code }) => code === "CHECK_INCOMPLETE"),
      });
    });
    results.push({ ...judged, cpu });
  }
  const rows = [["input", "first time", "again", "in a new process"]];
  let slowest = 0;
  for (const { name, content, cpu } of results.sort((a, b) => b.cpu - a.cpu).slice(0, 12)) {
    const again = await cpuOf(() => guard.evaluate(contextOf(content)));
    const { clock } = inFreshProcess([content]);
    slowest = Math.max(slowest, clock);
    rows.push([name.slice(0, 44), ms(cpu), ms(again), ms(clock)]);
  }
  target("Slowest hostile 64 KB input, as a first call", slowest, " ms", { most: 250 });
  printTable(
    `The dearest of ${results.length} hostile 64 KB inputs: CPU time, then a new process's first call by the clock`,
    rows,
  );

  const missed = results
    .filter(({ decision }) => decision !== "block")
    .map(({ name, decision }) => `${name}: ${decision}`);
  const cutShort = results.filter(({ isCutShort }) => isCutShort).length;
  const median = percentile(
    results.map(({ cpu }) => cpu),
    0.5,
  );
  console.log(
    `Median ${ms(median)}. Cut short: ${cutShort}. The injection inside was not blocked in ${missed.length}.`,
    ...missed,
  );
}
