import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { createGuard } from "bartizan";
import { runParts } from "../parts.js";
import { serviceFaults, serviceLoad } from "../service/index.js";
import { gatewayOverhead } from "./gateway.js";
import { hostileInputs } from "./hostile.js";
import { cpuOf, ms } from "./measure.js";
import { modelProxyOverhead } from "./model-proxy.js";
import { printTable } from "../table.js";
import { KINDS, ordinaryText, samplesOf } from "./ordinary.js";
import { inFreshProcess, oneShot } from "./processes.js";
import { runCosts } from "./runs.js";
import { signatureCost } from "./signatures.js";
import { spanStream } from "./spans.js";
import { printTargets, target } from "./targets.js";
import { versusReference } from "./versus.js";
import { worstCase } from "./worst-case.js";

const { values, positionals } = parseArgs({
  options: {
    every: { type: "string", default: "10" },
    rounds: { type: "string", default: "10" },
    spans: { type: "string", default: "1000000" },
    requests: { type: "string", default: "200000" },
  },
  allowPositionals: true,
});
const guard = await createGuard();
const texts = ordinaryText();
const mixed = (length: number, count: number): string[] =>
  KINDS.flatMap((kind) => samplesOf(texts[kind], length, count));

const kindsInTurn = (length: number, count: number): string[] => {
  const all = mixed(length, count);
  return all.map((_, at) => all[(at % KINDS.length) * count + Math.floor(at / KINDS.length)]!);
};

const PARTS: Record<string, () => Promise<void> | void> = {
  reference: () => versusReference(guard, texts),
  hostile: () => worstCase(guard, Number(values.every)),
  start: () => oneShot(mixed(2048, 10)),
  runs: () => runCosts(guard, kindsInTurn(2048, 250)),
  gateway: () => gatewayOverhead(kindsInTurn(2048, 300)),
  "model-proxy": () => modelProxyOverhead(kindsInTurn(2048, 300), Number(values.rounds)),
  signatures: () => signatureCost(guard, mixed(2048, 25)),
  spans: () => spanStream(Number(values.spans)),
  memory() {
    const hostile = [...hostileInputs(Infinity)].map(({ content }) => content);
    const peaks = Object.entries({
      "2,000 ordinary texts of 2 KB": mixed(2048, 500),
      "60 ordinary texts of 64 KB": mixed(65_536, 15),
      [`${hostile.length} hostile texts of 64 KB`]: hostile,
    }).map(([name, inputs]) => ({ name, ...inFreshProcess(inputs) }));
    printTable(
      "Peak resident memory of a process that judges",
      peaks.map(({ name, megabytes }) => [name, `${megabytes.toFixed(0)} MB`]),
    );
    target("Peak resident memory", Math.max(...peaks.map(({ megabytes }) => megabytes)), " MB", {
      most: 150,
    });
  },
  async growth() {
    const rows = [["size", "CPU", "over the size before"]];
    let before: number | undefined;
    await guard.scan(mixed(8192, 50).join(""));
    for (const count of [2, 20, 200]) {
      const text = mixed(8192, count).join("");
      const times = 200 / count;
      const cpu =
        (await cpuOf(() => Promise.all(Array.from({ length: times }, () => guard.scan(text))))) / times;
      rows.push([
        `${Math.round(text.length / 1024)} KB`,
        ms(cpu),
        before ? `${(cpu / before).toFixed(1)}x` : "",
      ]);
      before = cpu;
    }
    printTable("Scanning ten times the text", rows);
  },
  service() {
    const requests = Number(values.requests);
    // Each of the ten rounds sends every text at least once.
    const small = mixed(2048, Math.min(500, Math.ceil(requests / 40)));
    return serviceLoad(guard, { small, large: mixed(65_536, 5) }, requests);
  },
  faults: serviceFaults,
};

/** Run when none is named. The others load the gateway or the service, and some take far longer. */
const ENGINE_PARTS = ["reference", "hostile", "start", "memory", "growth", "runs"];

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model ?? "unknown processor"}`);
await runParts(PARTS, positionals.length > 0 ? positionals : ENGINE_PARTS);
printTargets();
