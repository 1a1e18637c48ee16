import { ATREngine } from "agent-threat-rules";
import type { Guard } from "bartizan";
import { clockOf, contextOf, cpuOf, ms, percentile } from "./measure.js";
import { printTable } from "../table.js";
import { type Kind, KINDS, samplesOf } from "./ordinary.js";
import { target } from "./targets.js";

/** For each size: how many texts of each kind both engines judge, and how many more give the percentiles. */
const SIZES = [
  { name: "200 B", length: 200, paired: 25, alone: 500 },
  { name: "2 KB", length: 2048, paired: 12, alone: 250 },
  { name: "16 KB", length: 16_384, paired: 4, alone: 100 },
  { name: "64 KB", length: 65_536, paired: 2, alone: 25 },
];
/** Bartizan judges the paired texts this many times over, as one pass is too short to time. It caches nothing. */
const PASSES = 20;

export async function versusReference(guard: Guard, texts: Record<Kind, string>): Promise<void> {
  const reference = new ATREngine();
  await reference.loadRules();
  const theirs = (content: string): unknown =>
    reference.evaluate({ type: "tool_response", content, timestamp: "" });
  const ours = (content: string): Promise<unknown> => guard.evaluate(contextOf(content));
  for (const kind of KINDS) {
    for (const content of samplesOf(texts[kind].slice(999), 2048, 3)) theirs(`${content}…`);
    for (const content of samplesOf(texts[kind].slice(999), 2048, 500)) await ours(content);
  }

  const rows = [["size", "reference", "Bartizan", "ratio", ...KINDS, "p50", "p99"]];
  for (const { name, length, paired, alone } of SIZES) {
    const latencies: number[] = [];
    const costs: { slow: number; fast: number }[] = [];
    for (const kind of KINDS) {
      for (const content of samplesOf(texts[kind], length, alone))
        latencies.push(await clockOf(() => ours(content)));
      const samples = samplesOf(texts[kind], length, paired);
      const fast = await cpuOf(async () => {
        for (let pass = 0; pass < PASSES; pass++) for (const content of samples) await ours(content);
      });
      costs.push({ fast: fast / PASSES / paired, slow: (await cpuOf(() => samples.map(theirs))) / paired });
    }
    const mean = (key: "slow" | "fast"): number =>
      costs.reduce((sum, cost) => sum + cost[key], 0) / costs.length;
    const ratios = [{ slow: mean("slow"), fast: mean("fast") }, ...costs].map(
      ({ slow, fast }) => `${(slow / fast).toFixed(0)}x`,
    );
    target(`Speed over the reference at ${name}`, mean("slow") / mean("fast"), "x", { least: 100 });
    if (length === 16_384) target(`p99 at ${name}`, percentile(latencies, 0.99), " ms", { most: 5 });
    rows.push([
      name,
      ms(mean("slow")),
      ms(mean("fast")),
      ...ratios,
      ms(percentile(latencies, 0.5)),
      ms(percentile(latencies, 0.99)),
    ]);
  }
  printTable(
    "A context evaluation of ordinary text: mean CPU time and ratios, then Bartizan's latency",
    rows,
  );
}
