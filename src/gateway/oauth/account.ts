import type {
  OAuthClientInformationMixed,
  OAuthDiscoveryState,
  OAuthTokens,
} from "@modelcontextprotocol/client";

/** A proxy's name and its server's URL. Tokens belong to the pair, so two names can be two users of one server. */
export interface AccountKey {
  readonly name: string;
  readonly url: string;
}

/** What a server's `WWW-Authenticate` header asked for. */
export interface Challenge {
  readonly resourceMetadataUrl?: string;
  readonly scope?: string;
}

/** A client that the user registered with the authorization server, as opposed to one that registers itself. */
export interface OwnClient {
  readonly id: string;
  readonly secret?: string;
  /** In PKCS #8 PEM, for `private_key_jwt`. */
  readonly privateKey?: string;
  readonly redirectUri?: string;
  /** Whether it uses the client credentials grant, with no user. */
  readonly isMachine?: boolean;
  /** The authorization server that it first signed in to. Its secret goes to no other. */
  readonly issuer?: string;
}

/** The outcome of a sign-in, with all that renewing it takes. */
export interface Grant {
  readonly discovery: OAuthDiscoveryState;
  readonly resource?: string;
  readonly client: OAuthClientInformationMixed;
  readonly tokens: OAuthTokens;
  /** When `tokens` were issued. */
  readonly issuedAt: number;
}

export interface Account extends AccountKey {
  /** What the server has asked for since the last sign-in. */
  readonly challenge?: Challenge;
  readonly ownClient?: OwnClient;
  readonly grant?: Grant;
}

const EXPIRY_MARGIN_MS = 60_000;

export function expiryOf({ tokens, issuedAt }: Grant): number {
  return tokens.expires_in ? issuedAt + 1000 * tokens.expires_in : Infinity;
}

/** Whether the access token is in its last minute, or for a short-lived one its last tenth. */
export function isDue(grant: Grant): boolean {
  const expiry = expiryOf(grant);
  return Date.now() >= expiry - Math.min(EXPIRY_MARGIN_MS, (expiry - grant.issuedAt) / 10);
}

export function isRenewable({ grant, ownClient }: Account): boolean {
  return grant !== undefined && (grant.tokens.refresh_token !== undefined || ownClient?.isMachine === true);
}

export function isSignedIn(account: Account | undefined): boolean {
  return account?.grant !== undefined && (isRenewable(account) || Date.now() < expiryOf(account.grant));
}

export function scopesOf(...lists: readonly (string | undefined)[]): string[] {
  return [...new Set(lists.flatMap((list) => list?.match(/\S+/g) ?? []))];
}

/** The scopes that the server has asked for and the grant lacks. */
export function missingScopes({ challenge, grant }: Account): string[] {
  const granted = new Set(scopesOf(grant?.tokens.scope));
  return scopesOf(challenge?.scope).filter((scope) => !granted.has(scope));
}
