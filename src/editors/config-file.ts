import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { causeOf } from "../errors.js";
import { isRecord } from "../json.js";
import { jsonc } from "./syntax/jsonc.js";
import { type Layout, type Syntax, SyntaxProblem } from "./syntax/layout.js";
import { toml } from "./syntax/toml.js";

/** Claude Code keeps its history beside its servers, so a JSON file can be large. */
const MAX_MIB = { json: 64, toml: 1 };

export interface ConfigFile {
  readonly path: string;
  /** The byte order mark, if the file has one. It is not part of `text`. */
  readonly mark: string;
  readonly text: string;
  readonly syntax: Syntax;
  readonly layout: Layout;
}

/** Something that could not be read or done. Its message does not quote the file. */
export class ConfigProblem extends Error {
  constructor(
    readonly path: string,
    readonly reason: string,
  ) {
    super(`${path}: ${reason}`);
  }

  static from(path: string, error: unknown): ConfigProblem {
    return error instanceof ConfigProblem ? error : new ConfigProblem(path, causeOf(error));
  }
}

/** A file may lie where a folder on the way would: `.codex` can be either. */
export function isMissing(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
}

/** @throws {ConfigProblem} */
export function readConfig(path: string): ConfigFile | undefined {
  const format = /\.toml$/i.test(path) ? "toml" : "json";
  let text = "";
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("not a regular file");
    if (stats.size > MAX_MIB[format] * 2 ** 20) throw new Error(`larger than ${MAX_MIB[format]} MiB`);
    const bytes = readFileSync(path);
    if (!isUtf8(bytes) || bytes.includes(0)) throw new Error("not UTF-8 text; save it as UTF-8");
    const whole = bytes.toString();
    const mark = whole.startsWith("\ufeff") ? "\ufeff" : "";
    text = whole.slice(mark.length);
    const syntax = format === "toml" ? toml : jsonc;
    const layout = syntax.parse(text);
    if (!isRecord(layout.value)) throw new Error("expected an object");
    return { path, mark, text, syntax, layout };
  } catch (error) {
    if (isMissing(error)) return undefined;
    if (error instanceof RangeError) throw new ConfigProblem(path, "nested too deeply");
    if (!(error instanceof SyntaxProblem)) throw ConfigProblem.from(path, error);
    const lines = text.slice(0, error.offset).split("\n");
    throw new ConfigProblem(
      path,
      `line ${lines.length}, column ${lines.at(-1)!.length + 1}: ${error.message}`,
    );
  }
}
