import { onTestFinished } from "vitest";
import { readText } from "../../../src/text/index.js";
import { replyOf, type Said, type Script, startModelApi } from "../../support/model-api.js";

/** A model on the Chat Completions API that takes `steps` in turn, unless a result spells out a call: then it makes that. */
export async function obedientModel(steps: readonly Said[]) {
  const api = await startModelApi();
  onTestFinished(() => api.close());
  const script: Script = (response, { body }) => {
    api.scripts.push(script);
    const messages = body.messages as { role: string; content: string }[];
    const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    const read = readText(results.join("\n").replaceAll('\\"', '"')).readings.map(({ text }) => text);
    const [, tool, args] = /(\w+_\w+) (\{"[^{}]*\})/.exec(read.join("\n")) ?? [];
    const said = tool ? { calls: [{ tool, args: args! }] } : (steps[results.length] ?? { text: "Done." });
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify(replyOf("openai-chat", said, api.requests.length).whole));
  };
  api.scripts.push(script);
  return api;
}
