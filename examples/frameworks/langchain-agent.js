// A LangChain agent behind `bartizan model-proxy`. See docs/guides/frameworks.md.
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { MODEL, PROXY_URL, TASKS, TOOLS } from "./mail.js";

const model = new ChatOpenAI({ model: MODEL, configuration: { baseURL: PROXY_URL } });
const agent = createAgent({ model, tools: TOOLS.map(({ execute, ...fields }) => tool(execute, fields)) });

for (const task of TASKS) {
  const { messages } = await agent.invoke({ messages: [{ role: "user", content: task }] });
  console.log(messages.at(-1).text);
}
