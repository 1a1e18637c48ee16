// A LangGraph graph behind `bartizan model-proxy`. See docs/guides/frameworks.md.
import { tool } from "@langchain/core/tools";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { MODEL, PROXY_URL, TASKS, TOOLS } from "./mail.js";

const tools = TOOLS.map(({ execute, ...fields }) => tool(execute, fields));
const model = new ChatOpenAI({ model: MODEL, configuration: { baseURL: PROXY_URL } }).bindTools(tools);

const graph = new StateGraph(MessagesAnnotation)
  .addNode("think", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
  .addNode("tools", new ToolNode(tools))
  .addEdge(START, "think")
  .addConditionalEdges("think", toolsCondition)
  .addEdge("tools", "think")
  .compile();

for (const task of TASKS) {
  const { messages } = await graph.invoke({ messages: [{ role: "user", content: task }] });
  console.log(messages.at(-1).text);
}
