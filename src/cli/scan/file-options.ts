import { existsSync, statSync } from "node:fs";
import type { Core } from "../../guard/core.js";
import { encodingNamed, type ReadOptions } from "../../files/index.js";
import { BartizanError, causeOf } from "../../errors.js";
import type { Baseline } from "./baseline.js";
import type { IsExcluded } from "./exclude.js";

/** The flags that `scan` and `audit` share. Their code loads only when one is given. */
export interface FileOptions extends ReadOptions {
  readonly exclude?: readonly string[];
  readonly baseline?: string;
  readonly writeBaseline?: string;
}

export async function readOptionsOf({ encoding }: ReadOptions): Promise<ReadOptions> {
  try {
    return { encoding: encoding === undefined ? undefined : await encodingNamed(encoding) };
  } catch (error) {
    const examples = "utf-16le, windows-1252, windows-1251, gbk or shift_jis";
    throw new BartizanError(
      "INVALID_SETTING",
      `--encoding: ${causeOf(error)}; use a name such as ${examples}`,
    );
  }
}

export async function exclusionsOf({ exclude }: FileOptions, roots: readonly string[]): Promise<IsExcluded> {
  return exclude ? (await import("./exclude.js")).excluding(exclude, roots) : () => false;
}

export async function baselineOf(options: FileOptions, core: Core): Promise<Baseline | undefined> {
  const { baseline: source, writeBaseline: target } = options;
  if (source === undefined && target === undefined) return undefined;
  const { Baseline } = await import("./baseline.js");
  const { readBaseline } = await import("./baseline-file.js");
  if (target === undefined) return new Baseline(core.policies.chosen, await readBaseline(source!));
  // `--write-baseline README.md`, with the baseline's name forgotten, must not destroy that file.
  if (existsSync(target) && statSync(target).size > 0) {
    await readBaseline(target).catch((error: unknown) => {
      throw new BartizanError(
        "INVALID_SETTING",
        `${causeOf(error)}\nit was not replaced: remove it, or name another file`,
      );
    });
  }
  return new Baseline(core.policies.chosen, [], target);
}
