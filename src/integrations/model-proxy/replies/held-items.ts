import { hash } from "node:crypto";
import { type Fields, listOf, stringOf } from "../../../guard/conversation/formats/fields.js";
import { isCallItem } from "../../../guard/conversation/formats/openai-responses.js";
import type { HeldCall } from "../../../guard/conversation/index.js";
import { StreamEvent } from "./events.js";

// In the Responses API a held call becomes a message. The provider knows of the call and not of the message, so the
// next request has to be made whole again.

const NOTICE_ID = "msg_bartizan_";
const GIST = "Bartizan held a tool call here, and it was not made.";

export function noticeItem(callId: string, text: string): Fields {
  const content = [{ type: "output_text", text, annotations: [], logprobs: [] }];
  return {
    id: NOTICE_ID + hash("sha256", callId).slice(0, 32),
    type: "message",
    role: "assistant",
    status: "completed",
    content,
  };
}

export function noticeEvents(item: Fields, index: unknown): StreamEvent[] {
  const [part] = listOf(item.content);
  const place = { item_id: item.id, output_index: index, content_index: 0 };
  return [
    {
      type: "response.output_item.added",
      output_index: index,
      item: { ...item, status: "in_progress", content: [] },
    },
    { type: "response.content_part.added", ...place, part: { ...part, text: "" } },
    { type: "response.output_text.delta", ...place, delta: part!.text, logprobs: [] },
    { type: "response.output_text.done", ...place, text: part!.text, logprobs: [] },
    { type: "response.content_part.done", ...place, part },
    { type: "response.output_item.done", output_index: index, item },
  ].map((data) => StreamEvent.of(data));
}

/**
 * Turns the notices in a request into plain messages, whose ids the provider does not look up. A reasoning item must
 * be followed by what it led to, so it stays with the calls that passed, or else goes. Says whether there were any.
 */
export function plainNotices(body: Fields): boolean {
  const given = listOf(body.input);
  const isNotice = ({ id }: Fields): boolean => stringOf(id).startsWith(NOTICE_ID);
  if (!given.some(isNotice)) return false;
  const input: Fields[] = [];
  for (const [at, item] of given.entries()) {
    if (!isNotice(item)) {
      input.push(item);
      continue;
    }
    const last = input.at(-1);
    const reasoning =
      last?.type === "reasoning" || stringOf(last?.id).startsWith("rs_") ? input.splice(-1) : [];
    const next = given[at + 1] ?? {};
    const isFollowed = isNotice(next) || isCallItem(next) || stringOf(next.id).startsWith("fc_");
    input.push(
      { type: "message", role: "assistant", content: item.content ?? GIST },
      ...(isFollowed ? reasoning : []),
    );
  }
  body.input = input;
  return true;
}

/** Answers the held calls of the stored response that a request continues. Says whether there were any. */
export function answerHeldCalls(body: Fields, held: readonly HeldCall[]): boolean {
  const input = typeof body.input === "string" ? [{ role: "user", content: body.input }] : listOf(body.input);
  const open = held.filter(
    ({ id }) => !input.some((item) => (item.call_id ?? item.approval_request_id) === id),
  );
  if (open.length > 0) body.input = [...open.map(answerTo), ...input];
  return open.length > 0;
}

function answerTo({ id, type, notice }: HeldCall): Fields {
  const answer = { type: `${type}_output`, call_id: id };
  switch (type) {
    case "mcp_approval_request":
      return { type: "mcp_approval_response", approval_request_id: id, approve: false };
    case "local_shell_call":
      return { type: answer.type, id, output: notice };
    case "shell_call":
      return { ...answer, output: [{ stdout: "", stderr: notice, outcome: { type: "exit", exit_code: 1 } }] };
    case "apply_patch_call":
      return { ...answer, status: "failed", output: notice };
    default:
      return { ...answer, output: notice };
  }
}
