import { fileURLToPath } from "node:url";
import { build, type Plugin } from "rolldown";
import { packagePath } from "../src/package.js";
import { copyLicences } from "./licences.js";

/**
 * Dependencies that most hooks load. Node would resolve and compile each on every start.
 * As chunks of the command they are still loaded only when needed, but from the code cache.
 */
const CHUNKED = ["lru-cache", "unbash"];

const CHUNKS = new Map(CHUNKED.map((name) => [name, `./${name}.cjs`]));

/** Points imports and lazy loads of those dependencies at their chunks. */
export const useChunks: Plugin = {
  name: "use-chunks",
  transform(source) {
    let code = source;
    for (const [name, chunk] of CHUNKS) {
      code = code
        .replaceAll(`createRequire(import.meta.url)("${name}")`, `require("${chunk}")`)
        .replaceAll(` from "${name}";`, ` from "${chunk}";`);
    }
    return code === source ? null : code;
  },
  resolveId: (id) =>
    [...CHUNKS.values()].includes(id) ? { id, external: true, moduleSideEffects: false } : null,
};

export async function buildChunks(): Promise<void> {
  for (const name of CHUNKED) {
    await build({
      input: fileURLToPath(import.meta.resolve(name)),
      platform: "node",
      output: { file: packagePath(`dist/${name}.cjs`), format: "cjs", strict: true, minify: true },
    });
    copyLicences(name);
  }
}
