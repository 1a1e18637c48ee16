import { createPrivateKey } from "node:crypto";
import {
  type Account,
  type AccountKey,
  isSignedIn,
  missingScopes,
  type OwnClient,
} from "../../gateway/oauth/account.js";
import { accountKeyOf, loginCommand as commandFor } from "../../gateway/oauth/authorizer.js";
import { signIn, signOut } from "../../gateway/oauth/sign-in.js";
import { type Vault, withVault } from "../../gateway/oauth/vault.js";
import { paint, print, printable } from "../terminal.js";
import { askConsent } from "./consent.js";
import { invalid, SAME_STORE, textOf } from "./inputs.js";
import { checkName, targetOf } from "./target.js";

export interface LoginOptions {
  readonly url?: string;
  readonly scope?: string;
  readonly browser: boolean;
  readonly clientId?: string;
  readonly clientSecretEnv?: string;
  readonly privateKey?: string;
  readonly redirectUri?: string;
  readonly clientCredentials?: boolean;
  readonly timeout: number;
}

export async function loginCommand(name: string | undefined, options: LoginOptions): Promise<void> {
  if (name === undefined && (options.url ?? options.clientId ?? options.scope) !== undefined)
    throw invalid("give the proxy's name too, as in: bartizan login NAME --url URL");
  if (name === undefined) return withVault(process.env, listAccounts);
  checkName(name, "the name");
  const ownClient = await ownClientOf(options);
  return withVault(process.env, async (vault) => {
    const key = options.url === undefined ? await onlyAccount(vault, name) : keyOf(name, options.url);
    const ended = new AbortController();
    try {
      const { tokens } = await signIn(vault, key, { scope: options.scope, ownClient }, (page, state) =>
        askConsent(`${name} (${placeOf(key)})`, page, state, { ...options, signal: ended.signal }),
      );
      print(printable(`Signed in to ${name}${tokens.scope ? `, with the scopes ${tokens.scope}` : ""}.`));
      process.stderr.write(
        "A running proxy uses this at once. If your editor shows the server as failed, reconnect it.\n",
      );
    } finally {
      ended.abort();
    }
  });
}

export function logoutCommand(name: string, url: string | undefined): Promise<void> {
  const wanted = url === undefined ? undefined : keyOf(name, url).url;
  return withVault(process.env, async (vault) => {
    const accounts = (await vault.all()).filter(
      (account) => account.name === name && account.url === (wanted ?? account.url),
    );
    if (accounts.length === 0)
      throw invalid(`there is no sign-in for "${name}"; \`bartizan login\` lists them. ${SAME_STORE}`);
    for (const account of accounts) {
      const reason = await signOut(vault, account);
      print(printable(`Signed out of ${name} (${placeOf(account)}).`));
      if (reason !== undefined)
        process.stderr.write(
          `Its tokens are deleted here, but were not revoked: ${printable(reason)}. You can revoke them in your account there.\n`,
        );
    }
  });
}

async function listAccounts(vault: Vault): Promise<void> {
  const accounts = (await vault.all()).sort((one, other) => one.name.localeCompare(other.name, "en"));
  if (accounts.length === 0)
    process.stderr.write(
      "No server has asked for a sign-in yet. To start one: bartizan login NAME --url URL\n",
    );
  for (const account of accounts) {
    const missing = missingScopes(account);
    const isReady = isSignedIn(account) && missing.length === 0;
    const status = isReady
      ? "signed in"
      : isSignedIn(account)
        ? `lacks ${missing.join(" ")}`
        : "not signed in";
    const detail = isReady ? (account.grant?.tokens.scope ?? "") : `run: ${commandFor(account.name)}`;
    print(
      `${paint("bold", printable(account.name))}  ${printable(placeOf(account))}  ${paint(isReady ? "green" : "yellow", printable(status))}  ${printable(detail)}`.trimEnd(),
    );
  }
}

/** Without the query, which may hold a credential. */
function placeOf({ url }: AccountKey): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

function keyOf(name: string, url: string): AccountKey {
  const key = accountKeyOf(name, targetOf([], { url }));
  if (!key) throw invalid("this URL holds a user name, which the proxy sends instead of signing in");
  return key;
}

async function onlyAccount(vault: Vault, name: string): Promise<Account> {
  const [account, ...others] = (await vault.all()).filter((one) => one.name === name);
  if (!account)
    throw invalid(
      `no proxy named "${name}" has been asked for a sign-in here, so give its --url. ${SAME_STORE}`,
    );
  if (others.length === 0) return account;
  throw invalid(
    `"${name}" names several servers, so give --url: ${[account, ...others].map(placeOf).join(", ")}`,
  );
}

async function ownClientOf(options: LoginOptions): Promise<OwnClient | undefined> {
  const {
    clientId: id,
    clientSecretEnv: variable,
    privateKey: file,
    redirectUri,
    clientCredentials: isMachine,
  } = options;
  if (id === undefined) {
    if ((variable ?? file ?? redirectUri ?? isMachine) === undefined) return undefined;
    throw invalid(
      "--client-secret-env, --private-key, --redirect-uri and --client-credentials go with --client-id",
    );
  }
  const secret = variable === undefined ? undefined : process.env[variable]?.trim();
  if (variable !== undefined && !secret) throw invalid(`the environment variable ${variable} is not set`);
  if (isMachine && (variable ?? file) === undefined)
    throw invalid("--client-credentials needs --client-secret-env or --private-key");
  if (
    redirectUri !== undefined &&
    !/^http:\/\/(?:127\.0\.0\.1|localhost|\[::1\]):[1-9]\d*\//.test(URL.parse(redirectUri)?.href ?? "")
  )
    throw invalid(
      "--redirect-uri must be on loopback and have a port, such as http://127.0.0.1:8976/callback",
    );
  return {
    id,
    secret,
    redirectUri,
    isMachine,
    privateKey: file === undefined ? undefined : pkcs8Of(await textOf(file), file),
  };
}

function pkcs8Of(pem: string, file: string): string {
  try {
    const key = createPrivateKey(pem);
    if (key.asymmetricKeyType === "rsa" || key.asymmetricKeyType === "ec")
      return key.export({ type: "pkcs8", format: "pem" }).toString();
  } catch {
    // OpenSSL's own message names a decoder, and not what is wrong.
  }
  throw invalid(`${file} must hold an RSA or EC private key in PEM, without a passphrase`);
}
