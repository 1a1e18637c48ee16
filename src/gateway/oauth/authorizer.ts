import { setTimeout as sleep } from "node:timers/promises";
import { BartizanError } from "../../errors.js";
import { shellWord } from "../gate/wording.js";
import type { Authorizer, Target } from "../upstream/upstream.js";
import { upstreamFailed } from "../wire/requester.js";
import {
  type Account,
  type AccountKey,
  type Challenge,
  expiryOf,
  isDue,
  isRenewable,
  missingScopes,
  scopesOf,
} from "./account.js";
import { Unreachable } from "./network.js";
import type { Vault } from "./vault.js";

const POLL_MS = 1000;
const MAX_SCOPES = 200;
/** The model reads our errors unjudged, so there is room in them for a scope or two, and not for a sentence. */
const MAX_SCOPE_WORDS = 10;

/** The account of a target, unless it is local or brings its own `Authorization`. */
export function accountKeyOf(name: string, target: Target): AccountKey | undefined {
  const url =
    "url" in target && target.headers?.authorization === undefined ? new URL(target.url) : undefined;
  if (!url || url.username !== "") return undefined;
  url.hash = "";
  return { name, url: url.href };
}

export function loginCommand(name: string): string {
  return `bartizan login ${shellWord(name)}`;
}

/** Keeps one account's access token fresh. It reads the store for each request, and so follows other processes. */
export class TokenKeeper implements Authorizer {
  #lastRead: Account | undefined;
  #renewal: Promise<string | undefined> | undefined;

  constructor(
    private readonly vault: Vault,
    private readonly key: AccountKey,
  ) {}

  async token(): Promise<string | undefined> {
    // Whether anything passes while the store is away is for the gate to say.
    const account = (this.#lastRead = await this.vault.read(this.key).catch(() => this.#lastRead));
    if (!account?.grant) return undefined;
    const { grant } = account;
    const token = grant.tokens.access_token;
    if (!isDue(grant) || !isRenewable(account)) return token;
    return this.#renew(token).catch((error: unknown) => {
      if (Date.now() < expiryOf(grant)) return token;
      throw error;
    });
  }

  async replacementFor(token: string | undefined): Promise<string | undefined> {
    const fresh = token === undefined ? await this.token() : await this.#renew(token);
    return fresh === token ? undefined : fresh;
  }

  async explain(status: number, header: string | undefined): Promise<string | undefined> {
    const { error, ...challenge } = (await import("./flow.js")).challengeOf(header);
    const needsScope = error === "insufficient_scope";
    if (status !== 401 && !needsScope) return undefined;
    const account = await this.#remember(challenge);
    const answered = `the server answered HTTP ${status}`;
    const command = `\`${loginCommand(this.key.name)}\``;
    const advice = `The user can run ${command} in a terminal, and then try again or reconnect this server`;
    if (needsScope) {
      const missing = missingScopes({ ...account, challenge });
      return `${answered}, as it needs ${inWords(missing.length > 0 ? missing : scopesOf(challenge.scope))}. ${advice}`;
    }
    if (account.grant) return `${answered}, as it no longer accepts the sign-in. ${advice}`;
    return account.challenge?.resourceMetadataUrl === undefined
      ? `${answered}: give it a credential with --header or --header-env or, if it uses OAuth, run ${command}`
      : `${answered}, as it needs a sign-in. ${advice}`;
  }

  async signedIn(signal: AbortSignal): Promise<void> {
    const current = async (): Promise<string | undefined> =>
      (await this.vault.read(this.key))?.grant?.tokens.access_token;
    const refused = await current();
    do await sleep(POLL_MS, undefined, { signal, ref: false });
    while (((await current()) ?? refused) === refused);
  }

  /** Resolves when no renewal is under way. Leaving in the middle of one would lose a rotated refresh token. */
  async settled(): Promise<void> {
    await this.#renewal?.catch(() => undefined);
  }

  /** Keeps what the server asked for, so that `login` needs nothing but the name. */
  async #remember({ resourceMetadataUrl, scope }: Challenge): Promise<Account> {
    const account = await this.vault.update(this.key, (before) => ({
      ...(before ?? this.key),
      challenge: {
        resourceMetadataUrl: resourceMetadataUrl ?? before?.challenge?.resourceMetadataUrl,
        scope: scopesOf(scope, before?.challenge?.scope).slice(0, MAX_SCOPES).join(" "),
      },
    }));
    return account!;
  }

  /** The token that follows `stale`, whether this process or another gets it. */
  #renew(stale: string): Promise<string | undefined> {
    return (this.#renewal ??= this.vault
      .exclusively(this.key, async (account) => {
        const grant = account?.grant;
        if (!account || grant?.tokens.access_token !== stale || !isRenewable(account))
          return grant?.tokens.access_token;
        const renewed = await (await import("./flow.js")).renew(account, grant).catch(failedRenewal);
        const scope = scopesOf(account.challenge?.scope, grant.tokens.scope).join(" ");
        const ended = renewed ? {} : { challenge: { ...account.challenge, scope } };
        // A sign-in or a sign-out in the meantime stands.
        const saved = await this.vault.update(this.key, (now) =>
          now?.grant?.tokens.access_token === stale ? { ...now, ...ended, grant: renewed } : now,
        );
        return saved?.grant?.tokens.access_token;
      })
      .finally(() => (this.#renewal = undefined)));
  }
}

/** What an authorization server wrote is not repeated. */
function failedRenewal(error: unknown): never {
  const isOurs = error instanceof Unreachable || error instanceof BartizanError;
  throw upstreamFailed(
    `its sign-in could not be renewed just now: ${isOurs ? error.message : "the authorization server gave an error"}`,
  );
}

function inWords(scopes: readonly string[]): string {
  let words = 0;
  const named = scopes.filter(
    (scope) =>
      /^[\w:./@+-]{1,100}$/.test(scope) &&
      (words += scope.split(/[\W_]+|(?=[A-Z][a-z])/).length) <= MAX_SCOPE_WORDS,
  );
  if (named.length === 0) return "a scope that the sign-in lacks";
  const others = scopes.length - named.length;
  return `the ${scopes.length === 1 ? "scope" : "scopes"} ${named.join(", ")}${others > 0 ? ` and ${others} more` : ""}`;
}
