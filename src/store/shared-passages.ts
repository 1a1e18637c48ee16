import { join } from "node:path";
import { Passages } from "../guard/memory/passages.js";
import { SHARED_MS } from "../guard/memory/shared-memory.js";
import { dataFolder, type Environment, secretKey } from "./folder.js";

/** What this machine's proxies have read within the last hour, encrypted in the data folder. */
export function sharedPassages(env: Environment = process.env): Passages {
  const path = join(dataFolder(env), "proxy-memory");
  return new Passages({ path, key: secretKey("proxy memory 2", env), maxAgeMs: SHARED_MS });
}
