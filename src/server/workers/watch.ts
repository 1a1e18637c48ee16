import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { repeat } from "../repeat.js";

const POLL_MS = 400;

/**
 * Calls back once files have changed and then stayed as they are for a moment, so that a file being written is
 * not read by half. It polls, as events miss the swapped links and network mounts that deployments use.
 */
export async function watchFiles(
  paths: readonly string[],
  onChange: () => Promise<void>,
): Promise<() => Promise<void>> {
  const look = async (): Promise<string> => JSON.stringify(await Promise.all(paths.map(stateOf)));
  let loaded = await look();
  let latest = loaded;
  return repeat(POLL_MS, async () => {
    const before = latest;
    latest = await look();
    if (latest !== before || latest === loaded) return;
    loaded = latest;
    await onChange();
  });
}

async function stateOf(path: string): Promise<unknown> {
  const inside = await readdir(path, { recursive: true }).catch(() => []);
  const files = [path, ...inside.filter((name) => /\.ya?ml$/i.test(name)).map((name) => join(path, name))];
  return Promise.all(
    files.map(async (file) => {
      const stats = await stat(file).catch(() => undefined);
      return stats?.isFile() ? [file, stats.ino, stats.size, stats.ctimeMs] : file;
    }),
  );
}
