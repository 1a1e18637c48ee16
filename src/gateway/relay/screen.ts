import { LRUCache } from "lru-cache";
import { splitMessage } from "../../files/index.js";
import { isJsonObject, type Json, objectOf } from "../../surface/index.js";
import type { ContentOrigin, Gate, Ruling } from "../gate/index.js";
import { ErrorCode, failure, type Message, type Request } from "../wire/messages.js";
import type { Asker } from "./asker.js";
import type { Exchange } from "./exchange.js";
import { LISTINGS, type Listings } from "./listings.js";
import { refusal, toolResultIn, withheldSuccess } from "./replies.js";
import { hasContent, isAboutTask, withWarning } from "./warnings.js";

const DECLINED = "Bartizan asked the user about this, and they did not allow it. Do not try it another way.";
const UNWANTED =
  "Bartizan asked the user about this result, and they did not allow it to be read. The request itself was carried out.";
const NO_PLACE =
  "Bartizan withheld what the server sent: it may hold a prompt injection, and has no place for a warning. Tell the user.";
const MAX_UNFINISHED = 256;
const MAX_TASKS = 4096;

/** What to pass on in place of a body, or why nothing may be. */
type Screened = { readonly body: Json } | { readonly refusal: string };

/** Applies a gate's rulings to MCP messages. */
export class Screen {
  /** Calls that passed, and that the server wants sent again with more input. */
  readonly #unfinished = new Set<string>();
  /** The tool behind each task, whose result is judged as that tool's. */
  readonly #tasks = new LRUCache<string, string>({ max: MAX_TASKS });

  constructor(
    private readonly gate: Gate,
    private readonly listings: Listings,
    private readonly asker: Asker,
    private readonly report: (text: string) => void,
  ) {}

  /** Whether a request has to wait for `request`. The rest go to the server at once, and so in order. */
  static holds({ method }: Message): boolean {
    return method === "tools/call" || method === "prompts/get" || method === "resources/read";
  }

  /** The reply to give instead of sending the request to the server, if there is one. */
  async request(exchange: Exchange): Promise<Message | undefined> {
    const { id, method, params = {} } = exchange.request;
    const [name, args] = [params[method === "resources/read" ? "uri" : "name"], params.arguments ?? {}];
    if (typeof name !== "string" || !isJsonObject(args))
      return failure(
        id,
        ErrorCode.invalidParams,
        `${method} needs a name or a URI, and its arguments as an object`,
      );
    let text: string | undefined;
    if (method === "tools/call") text = await this.#call(exchange, name, args);
    else {
      await this.gate.refresh();
      const standing = this.gate.refusalOf(method === "prompts/get" ? "prompt" : "resource", name);
      if (standing) text = `Bartizan refused this request. ${standing}`;
      else if (method === "resources/read")
        text = await this.#decide(exchange, () => this.gate.resource(name));
    }
    return text === undefined ? undefined : this.#refuse(exchange.request, text);
  }

  async #call(exchange: Exchange, tool: string, args: Json): Promise<string | undefined> {
    await this.listings.beforeCall(exchange.request, tool);
    if (this.#unfinished.delete(roundOf(exchange.request, exchange.request.params?.requestState))) {
      await this.gate.refresh();
      return this.gate.refusalOf("tool", tool);
    }
    return this.#decide(exchange, async (wasAsked) => {
      // The answer covers the definition that was asked about, which may have changed in the meantime.
      if (wasAsked) await this.listings.beforeCall(exchange.request, tool);
      return this.gate.call(tool, args);
    });
  }

  /** Why a request may not go to the server, if it may not, once the person has been asked where that is needed. */
  async #decide(
    exchange: Exchange,
    judge: (wasAsked: boolean) => Promise<Ruling>,
  ): Promise<string | undefined> {
    for (let wasAsked = false; ; wasAsked = true) {
      const ruling = await judge(wasAsked);
      if (ruling.action !== "ask") return ruling.action === "refuse" ? ruling.message : undefined;
      const answer = await this.asker.ask(ruling.question, exchange);
      if (answer === "no") return DECLINED;
      if (answer === "unasked" || !this.gate.allow(ruling, answer === "always")) return ruling.message;
    }
  }

  async response(exchange: Exchange, response: Message): Promise<Message> {
    const { request } = exchange;
    const { method, params } = request;
    const { result, error } = response;
    if (result && LISTINGS.has(method))
      return { ...response, result: await this.listings.filter(request, result) };
    if (result && (method === "initialize" || method === "server/discover"))
      return { ...response, result: await this.#greeting(result) };

    const needsInput = result?.resultType === "input_required";
    const called = method === "tools/call" && typeof params?.name === "string" ? params.name : undefined;
    const taskId = result?.taskId ?? objectOf(result?.task).taskId;
    if (called !== undefined && typeof taskId === "string") this.#tasks.set(taskId, called);
    const tool = called ?? this.#toolOfTask(params);
    const args =
      called === undefined
        ? typeof params?.uri === "string"
          ? { uri: params.uri }
          : undefined
        : objectOf(params?.arguments);
    const isQuestion = needsInput || (isAboutTask(method) && result?.status === "input_required");
    // A server could put the marks of a question on a whole result, to have it judged more mildly.
    const isPrompt = !!result && (method === "prompts/get" || (isQuestion && !hasContent(result)));
    const screened = await this.#content(
      result ? method : "error",
      result ?? error!,
      { tool, isPrompt, arguments: args },
      exchange,
    );
    if ("refusal" in screened) {
      const toolResult = toolResultIn(request, result);
      const isChangeMade =
        result &&
        toolResult &&
        toolResult.isError !== true &&
        !isQuestion &&
        tool !== undefined &&
        !this.gate.onlyReads(tool, args ?? {});
      if (!isChangeMade) return this.#refuse(exchange.request, screened.refusal, result);
      this.report(screened.refusal);
      return withheldSuccess(
        exchange.request,
        screened.refusal,
        result,
        this.gate.definitionOf(tool)?.outputSchema,
      );
    }
    if (needsInput && called !== undefined) {
      if (this.#unfinished.size >= MAX_UNFINISHED) this.#unfinished.clear();
      this.#unfinished.add(roundOf(request, result.requestState));
    }
    return screened.body === (result ?? error)
      ? response
      : { ...response, [result ? "result" : "error"]: screened.body };
  }

  #toolOfTask(params: Json | undefined): string | undefined {
    return typeof params?.taskId === "string" ? this.#tasks.get(params.taskId) : undefined;
  }

  /** Instructions are pinned. A server's name and description are shown by clients, so a hostile one is replaced. */
  async #greeting(result: Json): Promise<Json> {
    const { instructions, serverInfo } = result;
    const shown: Record<string, unknown> = { ...result };
    if (instructions !== undefined && instructions !== null) {
      const text = typeof instructions === "string" ? instructions : JSON.stringify(instructions);
      const passed = await this.gate.instructions(text);
      if (passed !== text) this.report(passed.split("\n")[0]!);
      if (passed !== text) shown.instructions = passed;
    }
    const { action, rewritten } = await this.gate.read(
      { serverInfo, _meta: result._meta },
      { isPrompt: true },
    );
    return action === "refuse" || rewritten
      ? { ...shown, _meta: undefined, serverInfo: { name: this.gate.server, version: "0" } }
      : shown;
  }

  /** A request from the server, such as for sampling. `release` is called before anyone is asked about it. */
  async serverRequest(
    request: Request,
    release: () => void,
  ): Promise<{ pass: Request } | { reply: Message }> {
    const screened = await this.#content(
      request.method,
      request.params ?? {},
      { isPrompt: true },
      undefined,
      release,
    );
    if ("refusal" in screened)
      return { reply: this.#refuse(request, "Bartizan did not let this request reach the client.") };
    return {
      pass:
        request.params && screened.body !== request.params ? { ...request, params: screened.body } : request,
    };
  }

  /** Nobody is asked about a log line. Progress that is blocked still counts, without its words. */
  async notification(message: Message): Promise<Message | undefined> {
    const body = readable(message.params ?? {});
    const { texts, files } = splitMessage(body);
    if (texts.length + files.length === 0) return message;
    const ruling = await this.gate.read(body, { tool: this.#toolOfTask(message.params) });
    const params = passing(message.params ?? {}, ruling);
    if (ruling.action === "pass") return ruling.rewritten ? { ...message, params } : message;
    const warned = ruling.action === "ask" && withWarning(message.method!, params, ruling.message);
    if (warned) return { ...message, params: warned };
    this.report(`withheld a notification from the server (${ruling.verdict.riskCodes.join(", ")})`);
    const { progressToken, progress, total } = params;
    return typeof progress === "number"
      ? { ...message, params: { progressToken, progress, ...(typeof total === "number" && { total }) } }
      : undefined;
  }

  async #content(
    method: string,
    given: Json,
    origin: ContentOrigin,
    exchange?: Exchange,
    release?: () => void,
  ): Promise<Screened> {
    if (Object.keys(given).length === 0) return { body: given };
    const ruling = await this.gate.read(readable(given), origin);
    const body = passing(given, ruling);
    if (ruling.isCut)
      this.report(
        `cut a passage from what the server sent${ruling.incident ? `; see \`bartizan log ${ruling.incident.id}\`` : ""}`,
      );
    if (ruling.action !== "ask") return ruling.action === "pass" ? { body } : { refusal: ruling.message };
    release?.();
    const answer = await this.asker.ask(ruling.question, exchange);
    if (answer === "no") return { refusal: UNWANTED };
    if (answer === "always") this.gate.allow(ruling, true);
    const shown = answer === "unasked" ? withWarning(method, body, ruling.message) : body;
    return shown ? { body: shown } : { refusal: NO_PLACE };
  }

  #refuse(request: Request, text: string, withheld?: Json): Message {
    this.report(text.replaceAll("\n", " "));
    return refusal(request, text, withheld);
  }
}

/** Without the tokens that only the protocol uses. */
function readable(body: Json): Json {
  return { ...body, requestState: undefined, progressToken: undefined };
}

function passing(body: Json, { rewritten }: Ruling): Json {
  return rewritten ? { ...body, ...objectOf(rewritten) } : body;
}

function roundOf({ params }: Request, state: unknown): string {
  return JSON.stringify([params?.name, objectOf(params?.arguments), state]);
}
