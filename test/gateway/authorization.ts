import { spawn } from "node:child_process";
import { generateKeyPairSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import type { RequestListener } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";
import { onTestFinished, vi } from "vitest";
import { tool } from "./fixtures.js";
import { CLI, eventually } from "./harness.js";
import { host } from "./hosts.js";

const SCOPES = "notes:read notes:write";
const signingKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

/**
 * oidc-provider on loopback, and an MCP server that accepts its tokens. Refresh tokens rotate, and using one twice
 * ends the grant. The tool `write` needs a scope that the first challenge does not name.
 */
export async function protectedServer({
  clients = [] as object[],
  canRegister = true,
  isOpenToGreet = false,
} = {}) {
  const state = {
    lifetime: 3600,
    refreshes: 0,
    isDown: false,
    delayMs: 0,
    consents: true,
    issued: [] as string[],
  };
  const authority = await host((request, response) => void authorize(request, response));
  const issuer = new URL(authority.url).origin;
  const resource = await host((request, response) => void serve(request, response));
  // It warns that its store in memory is not for production.
  const warn = vi.spyOn(console, "warn").mockImplementation(() => undefined);
  const provider = new Provider(issuer, {
    clients,
    jwks: { keys: [signingKey] },
    cookies: { keys: [randomBytes(16).toString("hex")] },
    scopes: ["offline_access", ...SCOPES.split(" ")],
    rotateRefreshToken: true,
    clockTolerance: 0,
    ttl: {
      AccessToken: () => state.lifetime,
      ClientCredentials: () => state.lifetime,
      Grant: 600,
      Interaction: 600,
      RefreshToken: 600,
      Session: 600,
    },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: canRegister },
      revocation: { enabled: true },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_, audience) => ({ scope: SCOPES, audience, accessTokenFormat: "opaque" }),
      },
    },
  });
  warn.mockRestore();
  provider.on("grant.success", ({ oidc, body }) => {
    if (oidc.params!.grant_type === "refresh_token") state.refreshes++;
    const { access_token, refresh_token } = body as Record<string, string>;
    state.issued.push(access_token!, ...(refresh_token ? [refresh_token] : []));
  });

  const authorize: RequestListener = async (request, response) => {
    if (state.isDown) return void response.writeHead(503).end("Down for repairs");
    if (request.url === "/token") await new Promise((resolve) => setTimeout(resolve, state.delayMs));
    if (!request.url!.startsWith("/interaction/")) return provider.callback()(request, response);
    if (!state.consents) return provider.interactionFinished(request, response, { error: "access_denied" });
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: "ada", clientId: String(params.client_id) });
    grant.addOIDCScope(String(params.scope));
    grant.addResourceScope(String(params.resource), String(params.scope));
    return provider.interactionFinished(request, response, {
      login: { accountId: "ada" },
      consent: { grantId: await grant.save() },
    });
  };

  const find = async (value: string) =>
    (await provider.AccessToken.find(value)) ?? (await provider.ClientCredentials.find(value));
  const serve: RequestListener = async (request, response) => {
    const json = (body: object) =>
      void response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
    const metadata = new URL("/.well-known/oauth-protected-resource/mcp", resource.url);
    if (request.url === metadata.pathname)
      return json({ resource: resource.url, authorization_servers: [issuer] });
    if (request.method !== "POST") return void response.writeHead(405).end();
    const { id, method, params } = JSON.parse(await text(request));
    const refuse = (status: number, challenge: string) =>
      void response
        .writeHead(status, {
          "www-authenticate": `Bearer ${challenge}, resource_metadata="${metadata.href}"`,
        })
        .end();
    const token = await find(request.headers.authorization?.replace("Bearer ", "") ?? "none");
    if (token?.aud !== resource.url && !(isOpenToGreet && /initialize/.test(method)))
      return refuse(401, 'scope="notes:read"');
    if (params?.name === "write" && !token!.scopes.has("notes:write"))
      return refuse(403, 'error="insufficient_scope", scope="notes:write"');
    if (id === undefined) return void response.writeHead(202).end();
    const results = {
      initialize: {
        protocolVersion: "2025-11-25",
        capabilities: { tools: {} },
        serverInfo: { name: "notes", version: "1" },
      },
      "tools/list": { tools: [tool("read"), tool("write")] },
      "tools/call": { content: [{ type: "text", text: "done" }] },
    };
    json({ jsonrpc: "2.0", id, result: results[method] ?? {} });
  };

  /** Ends tokens at the authorization server, without a word to whoever holds them. */
  async function invalidate(kind: "access" | "all") {
    for (const value of state.issued) {
      await (await find(value))?.destroy();
      if (kind === "all") await (await provider.RefreshToken.find(value))?.destroy();
    }
  }
  return { url: resource.url, requests: resource.requests, authority, state, provider, invalidate };
}

/** Follows redirects with cookies, as a browser would, and only on loopback. It stops before an address that `isEnd` accepts. */
export async function browse(page: string, isEnd: (url: URL) => boolean = () => false): Promise<string> {
  const cookies = new Map<string, string>();
  for (let url = new URL(page); ;) {
    if (isEnd(url)) return url.href;
    if (!["127.0.0.1", "localhost"].includes(url.hostname))
      throw new Error(`${url.origin} is not on loopback`);
    const response = await fetch(url, {
      redirect: "manual",
      headers: { cookie: [...cookies.values()].join("; ") },
    });
    for (const cookie of response.headers.getSetCookie())
      cookies.set(cookie.split("=")[0]!, cookie.split(";")[0]!);
    const body = await response.text();
    if (!response.headers.has("location")) return body;
    url = new URL(response.headers.get("location")!, url);
  }
}

/** Runs a command without blocking, since the servers that it talks to are in this process. */
export function launch(env: NodeJS.ProcessEnv, ...args: string[]) {
  const child = spawn(process.execPath, [CLI, ...args], { env });
  onTestFinished(() => void child.kill());
  const output = { stdout: "", stderr: "", status: undefined as number | undefined };
  child.stdout.on("data", (chunk) => (output.stdout += chunk));
  child.stderr.on("data", (chunk) => (output.stderr += chunk));
  const ended = once(child, "close").then(([status]) => Object.assign(output, { status }));
  /** The page to open, or undefined if the command ends without one. */
  const page = () =>
    eventually(() => {
      const found = /^ {2}(http\S+)\n/m.exec(output.stderr)?.[1];
      if (!found && output.status === undefined) throw new Error("no page yet");
      return found;
    });
  return { child, ended, page };
}

/** `bartizan login`, with a user who opens the page. */
export async function login(env: NodeJS.ProcessEnv, ...args: string[]) {
  const command = launch(env, "login", "--no-browser", ...args);
  const page = await command.page();
  const shown = page && (await browse(page));
  return { ...(await command.ended), page, shown };
}
