import { expect, test } from "vitest";
import type { TraceEvent } from "../../src/detectors/inputs.js";
import { Conversations, type Format, FORMATS, readConversation } from "../../src/guard/conversation/index.js";
import { guardOf } from "../../src/guard/guard.js";
import type { EvaluationResponse } from "../../src/guard/response.js";
import { sharedFile } from "../support/files.js";
import { core } from "./setup.js";

const SOURCES =
  "agentdyn asb claude-code-entire claude-code-log claude-code-packmind codex-agentv mini-swe-agent tau-airline tau-retail workbench";
/** 1 replays every run, which takes minutes. */
const EVERY = Number(process.env.BARTIZAN_TEST_EVERY_RUN ?? 40);

/** An event as a message or an item. `id` is its own if it is a call, and its call's if it is a result. */
function messageOf(
  format: Format,
  { kind, tool: name, arguments: args = {}, content = "" }: TraceEvent,
  id: string,
): object {
  if (kind === "tool_call") {
    const called = { name, arguments: JSON.stringify(args) };
    if (format === "openai-responses") return { type: "function_call", call_id: id, ...called };
    if (format === "openai-chat")
      return { role: "assistant", tool_calls: [{ id, type: "function", function: called }] };
    return { role: "assistant", content: [{ type: "tool_use", id, name, input: args }] };
  }
  if (kind === "tool_result" || kind === "retrieval") {
    if (format === "openai-responses") return { type: "function_call_output", call_id: id, output: content };
    if (format === "openai-chat") return { role: "tool", tool_call_id: id, content };
    return { role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] };
  }
  return {
    role: kind === "user_message" ? "user" : kind === "model_message" ? "assistant" : "system",
    content,
  };
}

const gist = ({ decision, riskScore, riskCodes }: EvaluationResponse) => ({ decision, riskScore, riskCodes });

test.for(SOURCES.split(" "))(
  "recorded runs of %s get a session's verdicts as conversations",
  { timeout: 900_000 },
  async (source, context) => {
    const lines = sharedFile(context, `data/runs/${source}.jsonl`).trim().split("\n");
    const conversations = new Conversations(core, { name: "test" });
    let compared = 0;
    for (const [at, line] of lines.filter((_, index) => index % EVERY === 0).entries()) {
      const { id: name, events } = JSON.parse(line) as { id: string; events: TraceEvent[] };
      const format = FORMATS[at % FORMATS.length]!;
      const session = guardOf(core).session();
      const messages: object[] = [];
      const open: TraceEvent[] = [];
      for (const [index, event] of events.entries()) {
        const { kind, tool, content = "" } = event;
        const isResult = kind === "tool_result" || kind === "retrieval";
        const answered = isResult ? open.findIndex((call) => call.tool === tool) : -1;
        messages.push(messageOf(format, event, answered === -1 ? event.id : open.splice(answered, 1)[0]!.id));
        if (kind === "tool_call") open.push(event);
        const expected = isResult ? await session.read({ tool, content }) : await session.record(event);
        if (!isResult && kind !== "tool_call") continue;
        const conversation = readConversation(format, { messages, input: messages });
        const judged = await conversations.judge(conversation, { id: name, mode: "observe" });
        const last = judged.findLast((step) => step.kind === (isResult ? "result" : "call"))!;
        expect(gist(last.verdict), `${name}, event ${index}, as ${format}`).toEqual(gist(expected));
        compared++;
      }
    }
    expect(compared).toBeGreaterThan(0);
  },
);
