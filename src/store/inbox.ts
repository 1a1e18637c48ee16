import { join } from "node:path";
import { Inbox } from "../guard/inbox/index.js";
import { dataFolder, type Environment, secretKey } from "./folder.js";

/** This machine's log of incidents and its exceptions, under `inbox/` in the data folder. */
export function localInbox(env: Environment = process.env): Inbox {
  return new Inbox(join(dataFolder(env), "inbox"), () => secretKey("inbox 1", env));
}
