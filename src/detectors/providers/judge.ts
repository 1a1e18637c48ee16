import type { z } from "zod";
import { checkOptions } from "../../options.js";
import { type ChatChoice, type ChatEndpoint, chatWith, parseJson } from "./chat.js";
import { badResponse } from "./failures.js";
import {
  answerSchema,
  messagesFor,
  PROMPT_HASH,
  RESPONSE_FORMAT,
  RISKS,
  RULE_FORMAT,
  RULE_TASK,
  ruleAnswerSchema,
} from "./judge-prompt.js";
import type { SemanticProvider } from "./provider.js";
import { overlappingSpans, riskiest } from "./spans.js";

export type JudgeOptions = ChatEndpoint;

/** In characters. A part of prose and the prompt fit the 2,048 tokens that small local servers allow. */
const PARTS = { size: 4000, overlap: 500 };
/** The answer takes about ten tokens; the rest is for models that think first. */
const MAX_TOKENS = 1024;

/** From the best request to the plainest. Some servers know no schemas, and some models allow no settings. */
const DIALECTS = [
  { temperature: 0, max_tokens: MAX_TOKENS, response_format: RESPONSE_FORMAT },
  { temperature: 0, max_tokens: MAX_TOKENS },
  {},
];

interface Wanted<T> {
  readonly schema: z.ZodType<T>;
  /** In place of a dialect's own, where it has them. */
  readonly settings?: object;
}

/**
 * A language model as judge, at any OpenAI-compatible chat endpoint. Every text is sent there.
 * @throws {BartizanError} `AGENT_SECURITY_NOT_CONFIGURED` if the URL, model or key cannot be used.
 */
export function judgeProvider(options: JudgeOptions): SemanticProvider {
  checkOptions(options, { url: "string", model: "string", apiKey: "string" });
  const chat = chatWith(options);
  let dialects = DIALECTS;

  async function ask<T>(messages: object[], wanted: Wanted<T>, signal: AbortSignal): Promise<T> {
    let status = 0;
    for (const dialect of dialects) {
      const settings = Object.entries(wanted.settings ?? {}).filter(([name]) => name in dialect);
      const reply = await chat({ ...dialect, ...Object.fromEntries(settings), messages }, signal);
      if ("message" in reply) {
        const answer = answerIn(reply, wanted.schema);
        // Kept only once it has worked, as a server also rejects a request whose text is too long.
        dialects = DIALECTS.slice(DIALECTS.indexOf(dialect));
        return answer;
      }
      status = reply.rejectedWith;
    }
    throw badResponse(`the chat endpoint answered ${status}; check the model's name and its context size`);
  }

  return {
    version: `judge:${options.model}@${PROMPT_HASH}`,
    assess: ({ text, channel, signal }) =>
      riskiest(overlappingSpans(text, PARTS), async ({ start, end }) => {
        const messages = messagesFor(text.slice(start, end), channel);
        return RISKS[(await ask(messages, { schema: answerSchema }, signal)).verdict];
      }),
    // One model gives one vote at temperature 0, so the further votes of a consensus are sampled.
    judge: ({ prompt, vote, signal }) =>
      ask(
        [RULE_TASK, { role: "user", content: prompt }],
        {
          schema: ruleAnswerSchema,
          settings: { temperature: vote > 0 ? 0.7 : 0, response_format: RULE_FORMAT },
        },
        signal,
      ),
  };
}

/** The answer must be the whole reply: an object found amid prose could be one quoted from the text. */
function answerIn<T>({ message, finish_reason: finish }: ChatChoice, schema: z.ZodType<T>): T {
  if (finish === "length") throw badResponse("the judge ran out of tokens before it finished");
  const content = (message.content ?? "").replace(/^\s*<think>.*<\/think>/s, "").trim();
  const answer = parseJson(schema, /^```(?:json)?(.*)```$/s.exec(content)?.[1] ?? content);
  if (!answer) throw badResponse("the judge's answer is not a verdict");
  return answer;
}
