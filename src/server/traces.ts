import { BartizanError } from "../errors.js";
import { TraceCollector } from "../guard/traces/collector.js";
import type { Store } from "../store/index.js";
import { settle } from "../store/ledger.js";
import { findVerdicts, recordVerdicts, type VerdictRecord } from "../store/verdicts.js";
import { priced } from "./metering.js";
import type { Metrics } from "./metrics.js";
import { redacted } from "./redact.js";
import { repeat } from "./repeat.js";
import type { Workers } from "./workers/index.js";

const SWEEP_MS = 200;
const MAX_UNSAVED = 2000;

type TraceRecord = VerdictRecord & { readonly keyId: string };

export interface LiveTraces {
  readonly collector: TraceCollector;
  /** Workers what is still held. */
  close(): Promise<void>;
}

/** Holds the spans that were sent, whose owner is the key that sent them, and stores only their verdicts. */
export function startTraces(
  store: Store,
  workers: Workers,
  metrics: Metrics,
  report: (error: unknown) => void,
): LiveTraces {
  /** Their spans were acknowledged and will not come again, so they wait out an outage here. */
  const unsaved: TraceRecord[] = [];

  async function save(record: TraceRecord): Promise<void> {
    const { keyId, door, response } = record;
    const [settlement] = await settle(store, keyId, [{ record: { ...record, response: priced(response) } }]);
    // The spans were accepted while the key had credit, so their verdict is kept even if it has none left.
    if (settlement === "no-credit") await recordVerdicts(store, [record]);
    metrics.verdicts.inc({ door, type: response.type, decision: response.decision });
  }

  function keep(record: TraceRecord, error: unknown): void {
    report(error);
    const isAway = error instanceof BartizanError && error.code === "DATABASE_UNAVAILABLE";
    if (isAway && unsaved.length < MAX_UNSAVED) unsaved.push(record);
  }

  async function saveUnsaved(): Promise<void> {
    for (let record = unsaved.shift(); record; record = unsaved.shift()) {
      try {
        // The outage may have taken only the answer to a commit.
        const { verdicts } = await findVerdicts(store, { id: record.response.evaluationId });
        if (verdicts.length === 0) await save(record);
      } catch (error) {
        keep(record, error);
        return;
      }
    }
  }

  const collector = new TraceCollector(
    () => workers.core,
    async ({ traceId, owner: keyId, response }) => {
      const record = { door: "traces", keyId, requestRef: traceId, response: redacted(response) };
      await save(record).catch((error: unknown) => {
        keep(record, error);
      });
    },
  );
  metrics.gauge(
    "held_span_bytes",
    "About how much the spans held for judging take.",
    () => collector.heldBytes,
  );
  const stop = repeat(SWEEP_MS, () => collector.sweep().catch(report).then(saveUnsaved));
  return {
    collector,
    async close() {
      await stop();
      await collector.flush().catch(report);
      await saveUnsaved();
    },
  };
}
