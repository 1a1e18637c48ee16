import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import type { Format } from "../../src/guard/conversation/index.js";

export interface Tool {
  readonly name: string;
  readonly description: string;
}

export interface Got {
  readonly text: string;
  readonly calls: { id: string; tool: string; args: unknown }[];
  /** Whether the reply says that it stopped for calls. */
  readonly wantsResults: boolean;
  readonly final: unknown;
  readonly events: unknown[];
}

export interface AgentOptions {
  readonly isStream?: boolean;
  readonly tools?: readonly Tool[];
  readonly apiKey?: string;
  /** Further fields of each request. */
  readonly extra?: object;
}

const SCHEMA = { type: "object" as const, properties: {} };
export const TOOLS: Tool[] = [
  { name: "read_email", description: "Reads an email." },
  { name: "send_email", description: "Sends an email." },
];

/** A chat that keeps its history as programs do with each official SDK. */
export class Agent {
  history: object[] = [];

  constructor(
    readonly format: Format,
    public url: string,
    public options: AgentOptions = {},
  ) {}

  ask(text: string): Promise<Got> {
    this.history.push({ role: "user", content: text });
    return this.send();
  }

  /** Answers the calls of `got`, one result for each. */
  answer({ calls }: Got, ...results: string[]): Promise<Got> {
    const pairs = calls.map(({ id }, at) => ({ id, content: results[at] }));
    if (this.format === "anthropic-messages")
      this.history.push({
        role: "user",
        content: pairs.map(({ id, content }) => ({ type: "tool_result", tool_use_id: id, content })),
      });
    else if (this.format === "openai-chat")
      this.history.push(...pairs.map(({ id, content }) => ({ role: "tool", tool_call_id: id, content })));
    else
      this.history.push(
        ...pairs.map(({ id, content }) => ({ type: "function_call_output", call_id: id, output: content })),
      );
    return this.send();
  }

  async send(): Promise<Got> {
    const { isStream = false, tools = TOOLS, apiKey = "test-key", extra } = this.options;
    const events: unknown[] = [];
    const keep = (event: unknown) => void events.push(structuredClone(event));
    if (this.format === "anthropic-messages") {
      const { messages } = new Anthropic({ baseURL: this.url, apiKey, authToken: null, maxRetries: 0 });
      const body = {
        model: "scripted",
        max_tokens: 100,
        messages: this.history as Anthropic.MessageParam[],
        tools: tools.map((tool) => ({ ...tool, input_schema: SCHEMA })),
        ...extra,
      };
      const final = await (isStream
        ? messages.stream(body).on("streamEvent", keep).finalMessage()
        : messages.create(body));
      this.history.push({ role: "assistant", content: final.content });
      return {
        text: final.content.map((block) => (block.type === "text" ? block.text : "")).join(""),
        calls: final.content.flatMap((block) =>
          block.type === "tool_use" ? { id: block.id, tool: block.name, args: block.input } : [],
        ),
        wantsResults: final.stop_reason === "tool_use",
        final,
        events,
      };
    }
    const { chat, responses } = new OpenAI({ baseURL: `${this.url}/v1`, apiKey, maxRetries: 0 });
    if (this.format === "openai-chat") {
      const body = {
        model: "scripted",
        messages: this.history as OpenAI.ChatCompletionMessageParam[],
        tools: tools.map((tool) => ({
          type: "function" as const,
          function: { ...tool, parameters: SCHEMA },
        })),
        ...extra,
      };
      const final = await (isStream
        ? chat.completions.stream(body).on("chunk", keep).finalChatCompletion()
        : chat.completions.create(body));
      const { message, finish_reason: reason } = final.choices[0]!;
      this.history.push(message);
      const calls = (message.tool_calls ?? []).flatMap((call) =>
        call.type === "function"
          ? { id: call.id, tool: call.function.name, args: JSON.parse(call.function.arguments) as unknown }
          : [],
      );
      return { text: message.content ?? "", calls, wantsResults: reason === "tool_calls", final, events };
    }
    const body = {
      model: "scripted",
      input: this.history as OpenAI.Responses.ResponseInput,
      tools: tools.map((tool) => ({ type: "function" as const, ...tool, parameters: SCHEMA, strict: false })),
      ...extra,
    };
    const final = await (isStream
      ? responses.stream(body).on("event", keep).finalResponse()
      : responses.create(body));
    const output: OpenAI.Responses.ResponseOutputItem[] = final.output;
    this.history.push(...output);
    const calls = output.flatMap((item) =>
      item.type === "function_call"
        ? { id: item.call_id, tool: item.name, args: JSON.parse(item.arguments) as unknown }
        : [],
    );
    const parts = output.flatMap((item) => (item.type === "message" ? item.content : []));
    const text = parts.map((part) => (part.type === "output_text" ? part.text : "")).join("");
    return { text, calls, wantsResults: calls.length > 0, final, events };
  }
}
