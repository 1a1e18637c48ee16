import { z } from "zod";
import { BartizanError, type ErrorDetail } from "../../errors.js";
import { parse } from "../../guard/schemas.js";
import type { Exchange } from "./context.js";
import { ApiError, busy } from "./errors.js";

export const MAX_BODY_BYTES = 8 * 1024 * 1024;
/** For a route that takes no text to judge. */
const SMALL_BODY_BYTES = 64 * 1024;
/** The most that all unanswered large requests may hold. Small ones are always let in. */
const MAX_HELD_BYTES = 16 * MAX_BODY_BYTES;
const JSON_TYPE = /^application\/(?:[\w.-]+\+)?json\s*(?:;|$)/i;

const utf8 = new TextDecoder("utf-8", { fatal: true });
let heldBytes = 0;

/** A JSON request's body, checked against a schema. */
export async function readJson<T>(c: Exchange, schema: z.ZodType<T>, limit = SMALL_BODY_BYTES): Promise<T> {
  return parseRequest(schema, jsonOf(await readBody(c, limit)));
}

/** The bytes of a JSON request. */
export function readBody(c: Exchange, limit = MAX_BODY_BYTES): Promise<Buffer> {
  const { "content-type": type = "", "content-encoding": encoding = "identity" } = c.env.incoming.headers;
  if (JSON_TYPE.test(type) && encoding.toLowerCase() === "identity") return readBytes(c, limit);
  return Promise.reject(
    new ApiError("UNSUPPORTED_CONTENT_TYPE", "send uncompressed JSON, with Content-Type: application/json"),
  );
}

/** The bytes of any request. One past the limit is refused as soon as it says so, or turns out to be. */
export function readBytes(c: Exchange, limit = MAX_BODY_BYTES): Promise<Buffer> {
  const { incoming, outgoing } = c.env;
  const tooLarge = (): ApiError =>
    new ApiError("PAYLOAD_TOO_LARGE", `the body is larger than ${limit} bytes`);
  const cutShort = (): ApiError =>
    new ApiError("INVALID_JSON", "the connection closed before the body ended");

  return new Promise((resolve, reject) => {
    if (Number(incoming.headers["content-length"]) > limit) throw tooLarge();
    if (incoming.destroyed) throw cutShort();
    const chunks: Buffer[] = [];
    let size = 0;
    let held = 0;
    function onData(chunk: Buffer): void {
      size += chunk.length;
      const isLarge = size > SMALL_BODY_BYTES;
      if (size > limit || (isLarge && heldBytes > MAX_HELD_BYTES)) {
        incoming.off("data", onData);
        chunks.length = 0;
        reject(size > limit ? tooLarge() : busy("large requests"));
        return;
      }
      chunks.push(chunk);
      if (!isLarge) return;
      if (held === 0) outgoing.once("close", () => (heldBytes -= held));
      held += chunk.length;
      heldBytes += chunk.length;
    }
    incoming.on("data", onData);
    incoming.on("end", () => {
      resolve(Buffer.concat(chunks.splice(0)));
    });
    incoming.on("close", () => {
      if (!incoming.readableEnded) reject(cutShort());
    });
  });
}

/** The parser's own message quotes the text, so only its position is passed on. A byte order mark is dropped. */
export function jsonOf(body: Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(body));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw new BartizanError("INVALID_JSON", "the body is not UTF-8");
    const position = / at position \d+(?= \(line \d+ column \d+\)$|$)/.exec(error.message)?.[0] ?? "";
    throw new BartizanError("INVALID_JSON", `the body is not valid JSON${position}`);
  }
}

const fieldsBySchema = new WeakMap<z.ZodType, ReadonlySet<string>>();

/**
 * Checks what a client sent. A key can be as private as a value, so the paths of the error name only the schema's
 * own fields, and have `*` for any other.
 * @throws {BartizanError} `INVALID_SCHEMA`
 */
export function parseRequest<T>(schema: z.ZodType<T>, value: unknown): T {
  try {
    return parse(schema, value);
  } catch (error) {
    if (!(error instanceof BartizanError)) throw error;
    if (!fieldsBySchema.has(schema)) fieldsBySchema.set(schema, fieldsOf(schema));
    throw new BartizanError(
      error.code,
      error.details.map((detail) => masked(detail, fieldsBySchema.get(schema)!)),
    );
  }
}

function masked({ path, issue }: ErrorDetail, fields: ReadonlySet<string>): ErrorDetail {
  const folded = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");
  const last = path.split(".").at(-1)!;
  const meant = issue.includes("known field") && [...fields].find((field) => folded(field) === folded(last));
  return {
    path: path.replace(/(?<=^|\.)[^.[]+/g, (key) => (fields.has(key) ? key : "*")),
    issue: meant && meant !== last ? `${issue}; did you mean ${meant}?` : issue,
  };
}

function fieldsOf(schema: z.ZodType): Set<string> {
  const fields = new Set<string>();
  z.toJSONSchema(schema, {
    io: "output",
    unrepresentable: "any",
    override({ jsonSchema }) {
      for (const field of Object.keys(jsonSchema.properties ?? {})) fields.add(field);
    },
  });
  return fields;
}
