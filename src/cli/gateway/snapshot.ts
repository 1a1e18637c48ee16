import { accountKeyOf, TokenKeeper } from "../../gateway/oauth/authorizer.js";
import { withVault } from "../../gateway/oauth/vault.js";
import { takeSnapshot, type Target } from "../../gateway/snapshot.js";
import { print, toJson } from "../terminal.js";
import { type TargetOptions, targetOf } from "./target.js";

export interface SnapshotOptions extends TargetOptions {
  readonly name?: string;
  readonly timeout: number;
}

export async function snapshotCommand(command: readonly string[], options: SnapshotOptions): Promise<void> {
  const show = async (target: Target): Promise<void> => {
    print(toJson({ format: 1, ...(await takeSnapshot(target, 1000 * options.timeout)) }, 2));
  };
  const target = targetOf(command, options);
  const account = options.name === undefined ? undefined : accountKeyOf(options.name, target);
  if (!account) return show(target);
  return withVault(process.env, async (vault) => {
    const authorizer = new TokenKeeper(vault, account);
    await show({ ...target, authorizer }).finally(() => authorizer.settled());
  });
}
