import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagePath } from "../src/package.js";
import { type KernelName, kernelPath, KERNELS } from "../src/wasm.js";

const OPTIONS = [
  ["--optimizeLevel", "3"],
  ["--enable", "simd"],
  // The modules lay out their own memory, so they need no garbage collector, and their arrays carry no length.
  ["--runtime", "stub"],
  ["--uncheckedBehavior", "always"],
  // Keeps the functions' names, for profiles and stack traces.
  ["--debug"],
].flat();

/** The compiler takes longer than the rest of the build, so its output is kept under a digest of its input. */
const CACHE = packagePath("node_modules/.cache/bartizan");

/** Stated here because the package's own declarations redefine `Array` and other globals for the whole project. */
interface Compiler {
  readonly main: (
    args: string[],
    options: { stderr: NodeJS.WriteStream },
  ) => Promise<{ error: Error | null }>;
}

/** Compiles the AssemblyScript under `wasm/`. */
export async function buildWasm(): Promise<void> {
  for (const name of KERNELS) {
    const cached = join(CACHE, `${name}-${digestOf(name)}.wasm`);
    if (!existsSync(cached)) await compile(name, cached);
    mkdirSync(dirname(kernelPath(name)), { recursive: true });
    copyFileSync(cached, kernelPath(name));
  }
}

async function compile(name: KernelName, path: string): Promise<void> {
  const { main } = (await import(import.meta.resolve("assemblyscript/asc"))) as Compiler;
  const partial = `${path}.${process.pid}.wasm`;
  const { error } = await main(
    [`wasm/${name}/index.ts`, "--baseDir", packagePath(""), "--outFile", partial, ...OPTIONS],
    { stderr: process.stderr },
  );
  if (error) throw error;
  renameSync(partial, path);
}

/** Covers the compiler's version and options, the module's folder, and every file that those import. */
function digestOf(name: KernelName): string {
  const folder = packagePath(`wasm/${name}`);
  const files = new Set([
    packagePath("node_modules/assemblyscript/package.json"),
    ...readdirSync(folder).map((file) => join(folder, file)),
  ]);
  const hash = createHash("sha256").update(OPTIONS.join(" "));
  for (const file of files) {
    const source = readFileSync(file, "utf8");
    hash.update(source);
    for (const [, path] of source.matchAll(/ from "(\.[^"]+)";/g))
      files.add(join(dirname(file), `${path!}.ts`));
  }
  return hash.digest("hex").slice(0, 16);
}
