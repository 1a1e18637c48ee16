import { createPrivateKey, randomBytes } from "node:crypto";
import {
  auth,
  buildDiscoveryUrls,
  createPrivateKeyJwtAuth,
  extractWWWAuthenticateParams,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  OAuthError,
  type OAuthTokens,
  refreshAuthorization,
  selectClientAuthMethod,
  validateAuthorizationResponseIssuer,
} from "@modelcontextprotocol/client";
import { packageVersion } from "../../package.js";
import { objectOf } from "../../surface/index.js";
import { upstreamFailed } from "../wire/requester.js";
import type { Account, Challenge, Grant, OwnClient } from "./account.js";
import { assertAllowed, fetchFor } from "./network.js";

// The only file that uses the official SDK's client, which is bundled into the command and loaded when needed.

export interface FlowOptions extends Challenge {
  readonly url: string;
  readonly ownClient?: OwnClient;
  /** Absent for the client credentials grant. */
  readonly redirectUri?: string;
  readonly discovery?: OAuthDiscoveryState;
}

/** One sign-in, in memory. Without a client of the user's it registers a new one, so none is ever stale. */
export class Flow {
  readonly state = randomBytes(24).toString("base64url");
  #discovery: OAuthDiscoveryState | undefined;
  #client: OAuthClientInformationMixed | undefined;
  #resource: string | undefined;
  #verifier = "";
  #authorizationUrl: URL | undefined;
  #tokens: OAuthTokens | undefined;

  constructor(private readonly options: FlowOptions) {
    const { ownClient: own, discovery } = options;
    this.#discovery = discovery;
    this.#client = own && { client_id: own.id, client_secret: own.secret, issuer: own.issuer };
  }

  /** Discovers the authorization server and registers with it. Gives the page at which the user consents. */
  async start(): Promise<URL> {
    await this.#run();
    assertAllowed(this.#authorizationUrl!, new URL(this.options.url));
    return this.#authorizationUrl!;
  }

  /** Takes the query that the browser came back with, whose `state` the caller has checked. */
  async finish(query: URLSearchParams): Promise<Grant> {
    const [code, iss] = [query.get("code"), query.get("iss") ?? undefined];
    if (code) return this.#grantAfter(await this.#run({ authorizationCode: code, iss }));
    const expectedIssuer = this.#discovery?.authorizationServerMetadata?.issuer;
    validateAuthorizationResponseIssuer({ iss, expectedIssuer, issParameterSupported: false });
    const reason = [query.get("error") ?? "it sent no code", query.get("error_description")].filter(Boolean);
    throw upstreamFailed(`the authorization server refused: ${reason.join(": ")}`);
  }

  /** The client credentials grant, which needs no user. */
  async forMachine(): Promise<Grant> {
    return this.#grantAfter(await this.#run());
  }

  #grantAfter(issuedAt: number): Grant {
    // A response names the scope only if it differs from the one that was asked for.
    const asked = this.#authorizationUrl?.searchParams.get("scope") ?? this.options.scope;
    const tokens = { ...this.#tokens!, scope: this.#tokens!.scope ?? asked };
    return { discovery: this.#discovery!, resource: this.#resource, client: this.#client!, tokens, issuedAt };
  }

  /** Gives the time at which it began, from which a token's life is counted. */
  async #run(response?: { authorizationCode: string; iss?: string }): Promise<number> {
    const { url, scope, resourceMetadataUrl } = this.options;
    const serverUrl = new URL(url);
    const startedAt = Date.now();
    assertAllowed(serverUrl, serverUrl);
    await auth(this.#provider(), {
      serverUrl,
      scope,
      resourceMetadataUrl: resourceMetadataUrl === undefined ? undefined : new URL(resourceMetadataUrl),
      fetchFn: fetchFor(serverUrl),
      ...response,
    });
    return startedAt;
  }

  #provider(): OAuthClientProvider {
    const { ownClient, redirectUri } = this.options;
    return {
      redirectUrl: redirectUri,
      clientMetadata: {
        client_name: "Bartizan",
        software_version: packageVersion(),
        application_type: "native",
        redirect_uris: redirectUri === undefined ? [] : [redirectUri],
        grant_types:
          redirectUri === undefined ? ["client_credentials"] : ["authorization_code", "refresh_token"],
        response_types: ["code"],
        token_endpoint_auth_method: "none",
      },
      sdkLogger: {},
      state: () => this.state,
      discoveryState: () => this.#discovery,
      saveDiscoveryState: (discovery) => void (this.#discovery = discovery),
      saveResourceUrl: (resource) => void (this.#resource = resource),
      clientInformation: () => this.#client,
      // Without this, the SDK refuses another authorization server instead of registering with it.
      ...(ownClient?.issuer === undefined && {
        saveClientInformation: (client) => void (this.#client = client),
      }),
      tokens: () => undefined,
      saveTokens: (tokens) => void (this.#tokens = tokens),
      codeVerifier: () => this.#verifier,
      saveCodeVerifier: (verifier) => void (this.#verifier = verifier),
      redirectToAuthorization: (page) => void (this.#authorizationUrl = page),
      addClientAuthentication: assertionOf(ownClient),
      ...(redirectUri === undefined && {
        prepareTokenRequest: (scope) =>
          new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) }),
      }),
    };
  }
}

const CURVES: Readonly<Record<string, string>> = {
  prime256v1: "ES256",
  secp384r1: "ES384",
  secp521r1: "ES512",
};

function assertionOf(client: OwnClient | undefined): OAuthClientProvider["addClientAuthentication"] {
  if (client?.privateKey === undefined) return undefined;
  const { id, privateKey } = client;
  const alg = CURVES[createPrivateKey(privateKey).asymmetricKeyDetails?.namedCurve ?? ""] ?? "RS256";
  return createPrivateKeyJwtAuth({ issuer: id, subject: id, privateKey, alg });
}

/** The errors that say a grant is over, as opposed to a fault that may pass. */
const FINAL = new Set([
  "invalid_grant",
  "invalid_client",
  "unauthorized_client",
  "invalid_scope",
  "invalid_token",
  "access_denied",
]);

/** New tokens from the authorization server that issued the old ones. Undefined if it has ended the grant. */
export async function renew({ url, ownClient }: Account, grant: Grant): Promise<Grant | undefined> {
  const { discovery, client, resource, tokens } = grant;
  const issuedAt = Date.now();
  try {
    if (ownClient?.isMachine)
      return await new Flow({ url, ownClient, discovery, scope: tokens.scope }).forMachine();
    const fresh = await refreshAuthorization(discovery.authorizationServerUrl, {
      metadata: discovery.authorizationServerMetadata,
      clientInformation: client,
      refreshToken: tokens.refresh_token!,
      resource,
      addClientAuthentication: assertionOf(ownClient),
      fetchFn: fetchFor(new URL(url)),
    });
    return { ...grant, tokens: { ...fresh, scope: fresh.scope ?? tokens.scope }, issuedAt };
  } catch (error) {
    if (error instanceof OAuthError && FINAL.has(error.code)) return undefined;
    throw error;
  }
}

/** Has the authorization server end a grant (RFC 7009). False if it offers no way to. */
export async function revoke(
  { url, ownClient }: Account,
  { discovery, client, tokens }: Grant,
): Promise<boolean> {
  const metadata = discovery.authorizationServerMetadata;
  const endpoint = await revocationEndpointOf(discovery, new URL(url));
  if (typeof endpoint !== "string") return false;
  const method = selectClientAuthMethod(client, metadata?.token_endpoint_auth_methods_supported ?? []);
  const { client_id: id, client_secret: secret = "" } = client;
  for (const hint of ["refresh_token", "access_token"] as const) {
    const token = tokens[hint];
    if (token === undefined) continue;
    const [headers, body] = [new Headers(), new URLSearchParams({ token, token_type_hint: hint })];
    const assertion = assertionOf(ownClient);
    if (assertion) await assertion(headers, body, endpoint, metadata);
    else if (method === "client_secret_basic")
      headers.set("authorization", `Basic ${btoa(`${id}:${secret}`)}`);
    else body.set("client_id", id);
    if (!assertion && method === "client_secret_post") body.set("client_secret", secret);
    const { ok, status } = await fetchFor(new URL(url))(endpoint, { method: "POST", headers, body });
    // Many servers cannot revoke an access token, which ends with its refresh token or by itself.
    if (!ok && (hint === "refresh_token" || tokens.refresh_token === undefined))
      throw upstreamFailed(`the authorization server answered HTTP ${status}`);
  }
  return true;
}

/** The SDK drops this field from OpenID Connect's form of the metadata, which is then read again. */
async function revocationEndpointOf(discovery: OAuthDiscoveryState, server: URL): Promise<unknown> {
  const known = objectOf(discovery.authorizationServerMetadata).revocation_endpoint;
  if (known !== undefined || !discovery.authorizationServerMetadata) return known;
  for (const { url } of buildDiscoveryUrls(discovery.authorizationServerUrl)) {
    const response = await fetchFor(server)(url);
    if (response.ok) return objectOf(await response.json()).revocation_endpoint;
  }
  return undefined;
}

/** The Bearer challenge in a `WWW-Authenticate` header, which may offer other schemes before it. */
export function challengeOf(header = ""): Challenge & { readonly error?: string } {
  const headers = { "www-authenticate": /(?:^|,)\s*(Bearer\b.*)/i.exec(header)?.[1] ?? "" };
  const { resourceMetadataUrl, scope, error } = extractWWWAuthenticateParams(new Response(null, { headers }));
  return { resourceMetadataUrl: resourceMetadataUrl?.href, scope, error };
}
