import { packageVersion } from "../package.js";
import { type Definition, isJsonObject, type Json, objectOf } from "../surface/index.js";
import { connect, type Target } from "./upstream/index.js";
import { ErrorCode, failure, isRequest, type Message, META, notification } from "./wire/messages.js";
import { allTools, refusesEmptyCursor } from "./wire/pages.js";
import { Requester, upstreamFailed } from "./wire/requester.js";

export type { Target };

/** What a server offers, with every field as it gave it. Nothing in it has been judged. */
export interface Snapshot {
  readonly protocolVersion: string;
  readonly instructions?: string;
  readonly tools: readonly Definition[];
}

const WITH_HANDSHAKE = "2025-11-25";
const STATELESS = "2026-07-28";

/**
 * Starts or connects to a server of any revision, reads every page of its tools, and leaves nothing running.
 * @throws {BartizanError} `UPSTREAM_FAILED`, with the cause. It may quote the server, so print it as text.
 */
export async function takeSnapshot(target: Target, timeoutMs = 60_000): Promise<Snapshot> {
  const signal = AbortSignal.timeout(timeoutMs);
  const requester = new Requester((message) => {
    upstream.send(message);
  });
  const lost = (_: unknown, cause: string): void => {
    requester.failAll(failure(null, ErrorCode.upstream, cause));
  };
  let ending: string | undefined;
  const upstream = connect(target, {
    message(message) {
      if (requester.settle(message) || !isRequest(message)) return;
      const { id, method } = message;
      upstream.send(
        method === "ping"
          ? { jsonrpc: "2.0", id, result: {} }
          : failure(id, ErrorCode.methodNotFound, "Method not found"),
      );
    },
    lost,
    closed(cause) {
      lost(undefined, (ending = cause));
    },
    warning: () => undefined,
  });

  async function ask(method: string, params: Json): Promise<Message> {
    const response = ending === undefined ? await requester.request(method, params, signal) : undefined;
    if (response) return response;
    throw upstreamFailed(ending ?? `the server did not answer ${method} within ${timeoutMs / 1000} s`);
  }

  try {
    const clientInfo = { name: "bartizan", version: packageVersion() };
    let common: Json = {};
    let greeting = await ask("initialize", { protocolVersion: WITH_HANDSHAKE, capabilities: {}, clientInfo });
    if (greeting.result) upstream.send(notification("notifications/initialized"));
    else {
      common = { _meta: { [META.version]: STATELESS, [META.capabilities]: {}, [META.client]: clientInfo } };
      const discovery = await ask("server/discover", common);
      if (discovery.result) greeting = discovery;
    }
    const { protocolVersion, instructions, capabilities } = resultOf(greeting);
    const tools = await allTools(async (params) => {
      const page = await ask("tools/list", { ...params, ...common });
      const hasNone = (page.error && !objectOf(capabilities).tools) || refusesEmptyCursor(params, page.error);
      return hasNone ? { tools: [] } : resultOf(page);
    });
    if (!tools.every(isNamed)) throw upstreamFailed("the server lists a tool that has no name");
    return {
      protocolVersion: typeof protocolVersion === "string" ? protocolVersion : STATELESS,
      ...(typeof instructions === "string" && { instructions }),
      tools,
    };
  } finally {
    await upstream.close();
  }
}

function isNamed(tool: unknown): tool is Definition {
  return isJsonObject(tool) && typeof tool.name === "string";
}

function resultOf({ result, error }: Message): Json {
  if (result) return result;
  const message = String(error?.message).slice(0, 300);
  throw upstreamFailed(
    error?.code === ErrorCode.upstream ? message : `the server answered with an error: ${message}`,
  );
}
