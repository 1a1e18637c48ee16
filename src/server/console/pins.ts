import { z } from "zod";
import { decide, type PinVersion, versionsWith } from "../../gateway/pins/decide.js";
import { approvedOf, isHeld, labelOf } from "../../gateway/pins/pin.js";
import { SqlGateStore } from "../../gateway/sql-gate-store.js";
import { type Definition, DRIFT_SEVERITIES, leavesOf } from "../../surface/index.js";
import type { App } from "../http/context.js";
import { ApiError } from "../http/errors.js";
import { parseRequest, readJson } from "../http/request.js";
import type { Service } from "../service.js";
import type { PinDetail, PinRow } from "./views.js";

const versionSchema = z.strictObject({
  server: z.string(),
  hash: z.string().regex(/^sha256:[\da-f]{64}$/, "expected sha256: and all 64 digits"),
});
const decisionSchema = versionSchema.extend({ decision: z.enum(["approve", "reject"]) });

export function mountPins(app: App, { store }: Service): void {
  let opened: SqlGateStore | undefined;
  // Opening it reads the installation's secret, which a service that only starts has no need to make.
  const pinStore = (): SqlGateStore => (opened ??= new SqlGateStore(store));

  async function find({ server, hash }: z.infer<typeof versionSchema>): Promise<PinVersion[]> {
    const found = versionsWith(await pinStore().pins(server), hash);
    if (found.length > 0) return found;
    throw new ApiError(
      "NOT_FOUND",
      "the server has no version with this hash; another may have been approved",
    );
  }

  app.get("/pins", async (c) => {
    const rows: PinRow[] = [];
    for (const server of await pinStore().servers()) {
      const pins = await pinStore().pins(server);
      for (const pin of pins.sort((one, other) => labelOf(one).localeCompare(labelOf(other), "en")))
        rows.push(...pin.versions.map((version) => rowOf(server, [pin, version])));
    }
    return c.json(rows);
  });

  app.get("/pins/version", async (c) => {
    const wanted = parseRequest(versionSchema, c.req.query());
    const found = await find(wanted);
    return c.json(detailOf(wanted.server, found.find(([, { status }]) => isHeld(status)) ?? found[0]!));
  });

  app.post("/pins/decision", async (c) => {
    const { decision, ...wanted } = await readJson(c, decisionSchema);
    await decide(pinStore(), wanted.server, decision, () => find(wanted));
    c.set("note", { [decision]: wanted.hash });
    return c.json({ ok: true });
  });
}

function rowOf(server: string, [pin, { hash, status, seenAt }]: PinVersion): PinRow {
  const isPending = isHeld(status) && status !== "rejected";
  return { server, label: labelOf(pin), hash, status, isPending, isGone: pin.isGone, seenAt };
}

function detailOf(server: string, [pin, version]: PinVersion): PinDetail {
  const approved = approvedOf(pin);
  const [before, after] = [fieldsOf(approved?.definition), fieldsOf(version.definition)];
  return {
    ...rowOf(server, [pin, version]),
    approvedHash: approved?.hash,
    isSuperseded: pin.versions.some(({ seenAt }) => seenAt > version.seenAt),
    findings: version.findings.toSorted(
      (one, other) => DRIFT_SEVERITIES.indexOf(other.severity) - DRIFT_SEVERITIES.indexOf(one.severity),
    ),
    fields: [...new Set([...after.keys(), ...before.keys()])].map((path) => ({
      path,
      approved: before.get(path),
      current: after.get(path),
    })),
  };
}

/** A string keeps its quotes, which tell `"true"` from `true`, and its own line breaks. Nothing is shortened. */
function fieldsOf(definition: Definition | undefined): Map<string, string> {
  const leaves = definition ? [...leavesOf(definition)] : [];
  return new Map(
    leaves.map(([path, value]) => [path, typeof value === "string" ? `"${value}"` : JSON.stringify(value)]),
  );
}
