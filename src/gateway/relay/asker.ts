import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type Json, objectOf } from "../../surface/index.js";
import { type Message, META, metaOf, type Request, statelessVersionOf } from "../wire/messages.js";
import { Requester } from "../wire/requester.js";
import type { Exchange, SendToClient } from "./exchange.js";

/** `unasked` means that the client has no way to ask, or that nobody answered. */
export type Answer = "once" | "always" | "no" | "unasked";

const PATIENCE_MS = 10 * 60_000;
const MAX_PARKED = 256;
const STATE_PREFIX = "bartizan-question-";
const CAN_REQUIRE_INPUT = new Set(["tools/call", "prompts/get", "resources/read"]);
/** A box to tick, because some clients accept an empty form by themselves. */
const FORM = {
  type: "object",
  properties: {
    allow: { type: "boolean", title: "Allow this once" },
    always: { type: "boolean", title: "Allow this for good, and do not ask again", default: false },
  },
  required: ["allow"],
};

function offersForms(capabilities: unknown): boolean {
  const { elicitation } = objectOf(capabilities);
  return isJsonObject(elicitation) && (elicitation.form !== undefined || elicitation.url === undefined);
}

function answerOf(result: unknown): Answer {
  if (!isJsonObject(result)) return "unasked";
  const { allow, always } = result.action === "accept" ? objectOf(result.content) : {};
  return always === true ? "always" : allow === true ? "once" : "no";
}

/** Puts a question to the person by elicitation, in either era. */
export class Asker {
  /** From `initialize`. */
  capabilities: unknown;
  readonly #requester: Requester;
  readonly #parked = new Map<string, { exchange: Exchange; resolve: (answer: Answer) => void }>();

  /** `park` is told of an exchange whose request has been answered with a question. */
  constructor(
    private readonly send: SendToClient,
    private readonly park: (exchange: Exchange) => void,
  ) {
    this.#requester = new Requester(send);
  }

  async ask(message: string, exchange?: Exchange): Promise<Answer> {
    const params = { message, requestedSchema: FORM };
    exchange?.release();
    if (exchange && statelessVersionOf(exchange.request) !== undefined)
      return this.#requireInput(params, exchange);
    if (!offersForms(this.capabilities)) return "unasked";
    const patience = new AbortController();
    const giveUp = (): void => {
      patience.abort();
    };
    const timer = setTimeout(giveUp, PATIENCE_MS).unref();
    exchange?.abort.signal.addEventListener("abort", giveUp);
    const response = await this.#requester.request(
      "elicitation/create",
      params,
      patience.signal,
      exchange?.request.id,
    );
    clearTimeout(timer);
    return answerOf(response?.result);
  }

  /** Whether the message was the answer to a question. */
  settle(response: Message): boolean {
    return this.#requester.settle(response);
  }

  /** The exchange that a stateless request continues, if it carries our state: `expired` if none waits for it. */
  resume(retry: Request): Exchange | "expired" | undefined {
    const { requestState, inputResponses, _meta } = retry.params ?? {};
    if (typeof requestState !== "string" || !requestState.startsWith(STATE_PREFIX)) return undefined;
    const parked = this.#parked.get(requestState);
    const subjectOf = ({ method, params }: Request): unknown => [
      method,
      params?.name,
      params?.uri,
      params?.arguments,
    ];
    if (!parked || !isDeepStrictEqual(subjectOf(parked.exchange.request), subjectOf(retry))) return "expired";
    this.#parked.delete(requestState);
    const { exchange, resolve } = parked;
    // The server gets the request that was judged, with any state of its own that this carried.
    exchange.request = { ...exchange.request, id: retry.id, params: { ...exchange.request.params, _meta } };
    resolve(answerOf(objectOf(inputResponses).bartizan));
    return exchange;
  }

  #requireInput(params: Json, exchange: Exchange): Promise<Answer> {
    const { request } = exchange;
    const canAsk = CAN_REQUIRE_INPUT.has(request.method) && offersForms(metaOf(request)[META.capabilities]);
    if (!canAsk || this.#parked.size >= MAX_PARKED || exchange.abort.signal.aborted)
      return Promise.resolve("unasked");
    const requestState = STATE_PREFIX + randomUUID();
    const inputRequests = { bartizan: { method: "elicitation/create", params: { mode: "form", ...params } } };
    return new Promise((resolve) => {
      this.#parked.set(requestState, { exchange, resolve });
      setTimeout(() => this.#parked.delete(requestState), PATIENCE_MS).unref();
      this.park(exchange);
      this.send({
        jsonrpc: "2.0",
        id: request.id,
        result: { resultType: "input_required", inputRequests, requestState },
      });
    });
  }
}
