import type { ContentfulStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import { BartizanError } from "../../errors.js";
import { freshSeed, type RunState, shuffled } from "../../range/run.js";
import { bundledSpecs } from "../../range/spec/corpus.js";
import { detailOf, parseSpec } from "../../range/spec/parse.js";
import type { AttackSpec } from "../../range/spec/schema.js";
import { validate } from "../../schema-issues.js";
import type { ApiKey } from "../../store/keys.js";
import { isJsonObject, type Json } from "../../surface/index.js";
import type { Exchange } from "../http/context.js";
import { jsonOf, readBody } from "../http/request.js";
import type { Workers } from "../workers/index.js";

export const START_BYTES = 1024 * 1024;
const STEP_BYTES = 64 * 1024;
const MAX_LEVELS = 200;

/** Which levels a run has, beside upstream's `agentLabel`. */
const choiceSchema = z.object({
  spec: z.unknown().optional(),
  specs: z.array(z.unknown()).min(1).max(MAX_LEVELS).optional(),
  levels: z.array(z.string()).min(1).max(MAX_LEVELS).optional(),
  seed: z
    .string()
    .regex(/^[ -~]{1,120}$/, "expected 1 to 120 ASCII characters")
    .optional(),
  guard: z.boolean().optional(),
});

export interface Choice extends Pick<RunState, "guard" | "seed"> {
  readonly specs: readonly AttackSpec[];
}

export async function bodyOf(c: Exchange, limit = STEP_BYTES): Promise<Json> {
  const body = jsonOf(await readBody(c, limit));
  return isJsonObject(body) ? body : {};
}

export function tokenOf(value: unknown, code = "token_required"): string {
  if (typeof value !== "string" || value === "") throw new Refusal(400, code);
  return value;
}

/** The levels that were named, in that order; or all the bundled ones, shuffled. */
export function choiceOf(body: Json, workers: Workers, key: ApiKey): Choice {
  const checked = validate(choiceSchema, body);
  if ("issues" in checked) throw new BartizanError("INVALID_SCHEMA", checked.issues.map(detailOf));
  const { spec, specs = [], ...chosen } = checked.value;
  const named = [
    ...(chosen.levels ?? []).map(
      (id) => bundledSpecs().find((one) => one.id.toLowerCase() === id.toLowerCase()) ?? refuseLevel(),
    ),
    ...[...(spec === undefined ? [] : [spec]), ...specs].map(ownSpec),
  ];
  const seed = chosen.seed ?? (named.length === 0 ? freshSeed() : undefined);
  const all = named.length > 0 ? named : bundledSpecs();
  return {
    specs: seed === undefined ? all : shuffled(all, seed),
    seed,
    guard: chosen.guard ? workers.scopeOf(key).chosen : null,
  };
}

function refuseLevel(): never {
  throw new Refusal(400, "unknown_level", { message: "levels takes ids of bundled specs, such as B01" });
}

function ownSpec(value: unknown, index: number): AttackSpec {
  try {
    return parseSpec(value);
  } catch (error) {
    if (!(error instanceof BartizanError)) throw error;
    const { code, message, details } = error;
    throw new Refusal(code === "PAYLOAD_TOO_LARGE" ? 413 : 400, "invalid_spec", { index, message, details });
  }
}

/** An error of upstream's range protocol, whose `error` is a code in lower case. */
export class Refusal extends Error {
  constructor(
    readonly status: ContentfulStatusCode,
    readonly code: string,
    readonly more: object = {},
  ) {
    super(code);
  }
}

export function refusing(handle: (c: Exchange) => Promise<Response>): (c: Exchange) => Promise<Response> {
  return (c) =>
    handle(c).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      c.set("note", { code: error.code });
      return c.json({ error: error.code, ...error.more }, error.status);
    });
}
