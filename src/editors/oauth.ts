import { causeOf } from "../errors.js";
import type { AccountKey } from "../gateway/oauth/account.js";
import { loginCommand, TokenKeeper } from "../gateway/oauth/authorizer.js";
import type { SignInOptions } from "../gateway/oauth/sign-in.js";
import { withVault } from "../gateway/oauth/vault.js";
import type { Machine } from "./places.js";

const METADATA_TIMEOUT_MS = 5000;

/** The token that the proxy of this name would send, if the user has signed in. */
export function accessTokenOf(account: AccountKey, { env }: Machine): Promise<string | undefined> {
  return withVault(env, (vault) => new TokenKeeper(vault, account).token());
}

/** Why `bartizan login NAME` alone would not work for a server, if it would not. */
export async function loginObstacleOf(
  account: AccountKey,
  options: SignInOptions,
  { env }: Machine,
): Promise<string | undefined> {
  const { prepareSignIn } = await import("../gateway/oauth/sign-in.js");
  return withVault(env, (vault) =>
    prepareSignIn(vault, account, options).then(
      () => undefined,
      (error: unknown) =>
        `it wants OAuth or a credential, and ${causeOf(error)}. Once \`${loginCommand(account.name)} --url URL\` has worked, run protect again`,
    ),
  );
}

/** A server may list its tools to anyone and want sign-in only for calls. It then publishes RFC 9728 metadata. */
export async function offersOAuth(address: string): Promise<boolean> {
  const url = URL.parse(address);
  if (!url) return false;
  for (const path of new Set([url.pathname.replace(/\/$/, ""), ""])) {
    try {
      const response = await fetch(`${url.origin}/.well-known/oauth-protected-resource${path}`, {
        redirect: "manual",
        signal: AbortSignal.timeout(METADATA_TIMEOUT_MS),
      });
      let head = "";
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>)
        if ((head += Buffer.from(chunk).toString()).length > 65_536) break;
      if (response.ok && head.includes('"authorization_servers"')) return true;
    } catch {
      // If the server cannot be reached, the launch will say so.
    }
  }
  return false;
}
