import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readAll } from "node:stream/consumers";
import type { Format } from "../../src/guard/conversation/index.js";

// A scripted model that speaks all three APIs, whole and streamed.

type Json = Record<string, unknown>;

export interface Said {
  readonly reasoning?: string;
  /** A list is streamed in those very chunks, and a string in chunks of seven characters. */
  readonly text?: string | readonly string[];
  readonly calls?: readonly { readonly tool: string; readonly args: object | string; readonly id?: string }[];
}

export interface Received {
  readonly method: string;
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly raw: string;
  readonly body: Json;
}

/** What to say, or else a function that answers by itself. */
export type Script = Said | ((response: ServerResponse, request: Received) => unknown);

export const PATHS: Record<Format, string> = {
  "openai-chat": "/v1/chat/completions",
  "openai-responses": "/v1/responses",
  "anthropic-messages": "/v1/messages",
};

/** Answers each request with the next of `scripts`, or with "Done." if there is none. */
export async function startModelApi() {
  const requests: Received[] = [];
  const scripts: Script[] = [];
  const server = createServer((request, response) => {
    void readAll(request).then((raw) => {
      const { method = "", url = "", headers } = request;
      const received = {
        method,
        url,
        headers,
        raw,
        body: (raw.startsWith("{") ? JSON.parse(raw) : {}) as Json,
      };
      const turn = requests.push(received);
      const script = scripts.shift() ?? { text: "Done." };
      if (typeof script === "function") return script(response, received);
      const format = (Object.keys(PATHS) as Format[]).find((each) => url.includes(PATHS[each]))!;
      const { whole, events } = replyOf(format, script, turn);
      const isStream = received.body.stream === true;
      response.writeHead(200, {
        "content-type": isStream ? "text/event-stream" : "application/json",
        "x-ratelimit-remaining-tokens": "99",
      });
      for (const event of isStream ? events : []) response.write(sse(event));
      return response.end(isStream ? "" : JSON.stringify(whole, null, 1));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    scripts,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

export function sse(event: Json | string): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${typeof event.type === "string" ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

export function replyOf(format: Format, said: Said, turn = 1): { whole: Json; events: (Json | string)[] } {
  const calls = (said.calls ?? []).map(({ tool, args, id }, at) => ({
    id: id ?? `call_${turn}_${at}`,
    name: tool,
    json: typeof args === "string" ? args : JSON.stringify(args),
  }));
  const chunks = typeof said.text === "string" ? piecesOf(said.text) : (said.text ?? []);
  const reply = { turn, calls, chunks, text: chunks.join(""), reasoning: said.reasoning };
  return format === "openai-chat"
    ? chat(reply)
    : format === "openai-responses"
      ? responses(reply)
      : messages(reply);
}

interface Reply {
  readonly turn: number;
  readonly calls: readonly { id: string; name: string; json: string }[];
  readonly chunks: readonly string[];
  readonly text: string;
  readonly reasoning?: string;
}

function piecesOf(text: string): string[] {
  return text.match(/.{1,7}/gsu) ?? [];
}

function chat({ turn, calls, chunks, text, reasoning }: Reply) {
  const head = { id: `chatcmpl-${turn}`, created: 1, model: "scripted", vendor_field: { kept: true } };
  const usage = {
    prompt_tokens: 9,
    completion_tokens: 3,
    total_tokens: 12,
    prompt_tokens_details: { cached_tokens: 8 },
  };
  const finish = calls.length > 0 ? "tool_calls" : "stop";
  const chunk = (delta: Json, reason: string | null = null) => ({
    ...head,
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, finish_reason: reason }],
  });
  const message = {
    role: "assistant",
    content: text || null,
    reasoning_content: reasoning,
    tool_calls:
      calls.length === 0
        ? undefined
        : calls.map(({ id, name, json }) => ({ id, type: "function", function: { name, arguments: json } })),
  };
  return {
    whole: {
      ...head,
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason: finish }],
      usage,
    },
    events: [
      chunk({ role: "assistant", content: "", reasoning_content: reasoning }),
      ...chunks.map((content) => chunk({ content })),
      ...calls.flatMap(({ id, name, json }, index) => [
        chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
        ...piecesOf(json).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
      chunk({}, finish),
      { ...chunk({}), choices: [], usage },
      "[DONE]",
    ],
  };
}

function responses({ turn, calls, chunks, text, reasoning }: Reply) {
  const part = { type: "output_text", text, annotations: [] };
  const output: Json[] = [
    ...(reasoning
      ? [{ id: `rs_${turn}`, type: "reasoning", summary: [], encrypted_content: btoa(reasoning) }]
      : []),
    ...(text
      ? [{ id: `msg_${turn}`, type: "message", role: "assistant", status: "completed", content: [part] }]
      : []),
    ...calls.map(({ id, name, json }) => ({
      id: `fc_${id}`,
      type: "function_call",
      call_id: id,
      name,
      arguments: json,
      status: "completed",
    })),
  ];
  const whole = {
    id: `resp_${turn}`,
    object: "response",
    created_at: 1_700_000_000,
    model: "scripted",
    status: "completed",
    output,
    vendor_field: { kept: true },
  };
  const events = output.flatMap((item, index) => {
    const place = { item_id: item.id, output_index: index };
    const inner =
      item.type === "message"
        ? [
            { type: "response.content_part.added", part: { ...part, text: "" } },
            ...chunks.map((delta) => ({ type: "response.output_text.delta", delta })),
            { type: "response.output_text.done", text },
            { type: "response.content_part.done", part },
          ].map((event) => ({ ...event, content_index: 0 }))
        : typeof item.arguments === "string"
          ? [
              ...piecesOf(item.arguments).map((delta) => ({
                type: "response.function_call_arguments.delta",
                delta,
              })),
              { type: "response.function_call_arguments.done", arguments: item.arguments },
            ]
          : [];
    const empty =
      item.type === "message" ? { content: [] } : item.type === "function_call" ? { arguments: "" } : {};
    return [
      { type: "response.output_item.added", output_index: index, item: { ...item, ...empty } },
      ...inner.map((event) => ({ ...event, ...place })),
      { type: "response.output_item.done", output_index: index, item },
    ];
  });
  const all = [
    { type: "response.created", response: { ...whole, status: "in_progress", output: [] } },
    ...events,
    { type: "response.completed", response: whole },
  ];
  return { whole, events: all.map((event, at) => ({ ...event, sequence_number: at })) };
}

function messages({ turn, calls, chunks, text, reasoning }: Reply) {
  const signature = btoa(`signed ${turn}`);
  const blocks = [
    ...(reasoning
      ? [
          {
            whole: () => ({ type: "thinking", thinking: reasoning, signature }),
            start: { type: "thinking", thinking: "", signature: "" },
            deltas: [
              { type: "thinking_delta", thinking: reasoning },
              { type: "signature_delta", signature },
            ],
          },
        ]
      : []),
    ...(text
      ? [
          {
            whole: () => ({ type: "text", text }),
            start: { type: "text", text: "" },
            deltas: chunks.map((each) => ({ type: "text_delta", text: each })),
          },
        ]
      : []),
    ...calls.map(({ id, name, json }) => ({
      whole: () => ({ type: "tool_use", id, name, input: JSON.parse(json) as unknown }),
      start: { type: "tool_use", id, name, input: {} },
      deltas: piecesOf(json).map((piece) => ({ type: "input_json_delta", partial_json: piece })),
    })),
  ];
  const usage = { input_tokens: 1, output_tokens: 3, cache_read_input_tokens: 8 };
  const head = {
    id: `msg_${turn}`,
    type: "message",
    role: "assistant",
    model: "scripted",
    usage,
    vendor_field: { kept: true },
  };
  const stop = { stop_reason: calls.length > 0 ? "tool_use" : "end_turn", stop_sequence: null };
  return {
    whole: { ...head, ...stop, content: blocks.map(({ whole }) => whole()) },
    events: [
      { type: "message_start", message: { ...head, content: [], stop_reason: null } },
      { type: "ping" },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { type: "content_block_start", index, content_block: start },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: stop, usage },
      { type: "message_stop" },
    ],
  };
}
