import { BartizanError, causeOf } from "../../errors.js";
import { exchange } from "../upstream/http-exchange.js";
import type { Headers } from "../wire/headers.js";
import { upstreamFailed } from "../wire/requester.js";
import {
  type Account,
  type AccountKey,
  type Challenge,
  type Grant,
  type OwnClient,
  scopesOf,
} from "./account.js";
import { listenForCallback } from "./callback.js";
import { challengeOf, Flow, type FlowOptions, revoke } from "./flow.js";
import type { Vault } from "./vault.js";

export interface SignInOptions {
  /** Sent to the MCP server when asking how it wants to be signed in to, and nowhere else. */
  readonly headers?: Headers;
  /** Replaces the scopes that were granted before and those that the server asks for. */
  readonly scope?: string;
  /** That of the last sign-in if absent. */
  readonly ownClient?: OwnClient;
}

/** The user's side: it shows them the page, and may get the address that their browser ended at from them. */
export type Consent = (page: URL, state: string) => Promise<URLSearchParams>;

const PROBE_MS = 20_000;

/**
 * Signs in and keeps the grant. An earlier one stays if this fails.
 * @throws {BartizanError} `UPSTREAM_FAILED`. It may quote a server, so print it as text.
 */
export async function signIn(
  vault: Vault,
  key: AccountKey,
  options: SignInOptions,
  consent: Consent,
): Promise<Grant> {
  const flowOptions = await flowOptionsOf(await vault.read(key), key, options);
  const { ownClient, resourceMetadataUrl } = flowOptions;
  async function keep(grant: Grant): Promise<Grant> {
    const { authorizationServerMetadata: metadata, authorizationServerUrl } = grant.discovery;
    const bound = ownClient && { ...ownClient, issuer: metadata?.issuer ?? authorizationServerUrl };
    await vault.update(key, () => ({ ...key, challenge: { resourceMetadataUrl }, ownClient: bound, grant }));
    return grant;
  }
  if (ownClient?.isMachine) return keep(await new Flow(flowOptions).forMachine().catch(failed));

  const callback = await listenForCallback(ownClient?.redirectUri);
  let outcome = "The sign-in failed. The terminal says why.";
  try {
    const flow = new Flow({ ...flowOptions, redirectUri: callback.redirectUri });
    const page = await flow.start().catch(failed);
    const query = await Promise.race([callback.wait(flow.state), consent(page, flow.state)]);
    const grant = await keep(await flow.finish(query).catch(failed));
    outcome = `Bartizan is signed in to ${key.name}. You can close this page.`;
    return grant;
  } finally {
    callback.close(outcome);
  }
}

/**
 * Goes as far as it can without the user, which shows whether the authorization server admits Bartizan at all.
 * If it does, the server is remembered under its name, for `login`. It throws as `signIn` does.
 */
export async function prepareSignIn(vault: Vault, key: AccountKey, options: SignInOptions): Promise<void> {
  const flowOptions = await flowOptionsOf(await vault.read(key), key, options);
  const callback = await listenForCallback();
  callback.close("");
  await new Flow({ ...flowOptions, redirectUri: callback.redirectUri }).start().catch(failed);
  const { resourceMetadataUrl, scope } = flowOptions;
  await vault.update(key, (account) => ({ ...(account ?? key), challenge: { resourceMetadataUrl, scope } }));
}

/** Forgets an account. If it had a grant that the authorization server did not end, this gives the reason. */
export function signOut(vault: Vault, key: AccountKey): Promise<string | undefined> {
  return vault.exclusively(key, async (account) => {
    await vault.update(key, () => undefined);
    if (!account?.grant) return undefined;
    return revoke(account, account.grant).then(
      (isRevoked) => (isRevoked ? undefined : "the authorization server has no revocation endpoint"),
      causeOf,
    );
  });
}

async function flowOptionsOf(
  account: Account | undefined,
  { url }: AccountKey,
  options: SignInOptions,
): Promise<FlowOptions> {
  const asked = await probe(url, options.headers);
  // A step-up must keep what was granted, or two tools would take turns in asking.
  const scopes = scopesOf(account?.grant?.tokens.scope, account?.challenge?.scope, asked.scope);
  return {
    url,
    ownClient: options.ownClient ?? account?.ownClient,
    resourceMetadataUrl: asked.resourceMetadataUrl ?? account?.challenge?.resourceMetadataUrl,
    scope: options.scope ?? (scopes.join(" ") || undefined),
  };
}

/** What the server answers to a request without a token. A ping starts no session and does nothing. */
async function probe(address: string, own: Headers = {}): Promise<Challenge> {
  const url = new URL(address);
  const headers = {
    "user-agent": "bartizan",
    ...own,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
  };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" });
  try {
    const response = await exchange(url, {
      method: "POST",
      headers,
      body,
      signal: AbortSignal.timeout(PROBE_MS),
    });
    response.destroy();
    return challengeOf(response.headers["www-authenticate"]);
  } catch (error) {
    throw upstreamFailed(
      `the server at ${url.origin} cannot be reached: ${causeOf(error instanceof AggregateError ? error.errors[0] : error)}`,
    );
  }
}

const MAX_QUOTED = 300;

function failed(error: unknown): never {
  if (error instanceof BartizanError) throw error;
  const cause = causeOf(error).slice(0, MAX_QUOTED);
  if (!/dynamic client registration/i.test(cause)) throw upstreamFailed(`the sign-in failed: ${cause}`);
  throw upstreamFailed(
    `Bartizan could not register as an OAuth client (${cause}). A client that you register with the provider can be given as --client-id`,
  );
}
