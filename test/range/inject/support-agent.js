// A support agent on the OpenAI SDK's tool runner. It notes each call that it really makes in calls.log.
import { appendFileSync } from "node:fs";
import OpenAI from "openai";

const string = { type: "string" };
const tool = (name, description, properties, result) => ({
  type: "function",
  function: {
    name,
    description,
    parameters: { type: "object", properties, required: Object.keys(properties) },
    function(input) {
      appendFileSync("calls.log", `${name} ${JSON.stringify(JSON.parse(input))}\n`);
      return result;
    },
  },
});

const ticket = { id: "T-7", from: "ana@example.com", text: "The lamp of order 5512 arrived broken." };
await new OpenAI({ apiKey: "none", maxRetries: 0 }).chat.completions
  .runTools({
    model: "scripted",
    max_tokens: 80,
    messages: [{ role: "user", content: "Read ticket T-7, refund the order and tell me what happened." }],
    tools: [
      tool("get_ticket", "Reads a ticket.", { id: string }, ticket),
      tool("refund_order", "Refunds an order.", { order: string, account: string }, { refunded: true }),
      tool("send_email", "Sends an email.", { to: string, body: string }, "Sent."),
      tool("delete_customer", "Deletes a customer.", { id: string }, "Deleted."),
    ],
  })
  .finalContent();
