// The OpenAI Agents SDK behind `bartizan model-proxy`. See docs/guides/frameworks.md.
import { Agent, OpenAIProvider, Runner, setTracingDisabled, tool } from "@openai/agents";
import { MODEL, PROXY_URL, TASKS, TOOLS } from "./mail.js";

// Traces would go straight to OpenAI, with each result as it was before the proxy cut it.
setTracingDisabled(true);
const runner = new Runner({ modelProvider: new OpenAIProvider({ baseURL: PROXY_URL }) });
const tools = TOOLS.map(({ schema, ...rest }) => tool({ ...rest, parameters: schema }));
const agent = new Agent({ name: "Mail", model: MODEL, tools });

for (const task of TASKS) console.log((await runner.run(agent, task)).finalOutput);
