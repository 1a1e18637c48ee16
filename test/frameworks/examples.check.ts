import { join } from "node:path";
import { expect, test } from "vitest";
import { setUp } from "../model-proxy/setup.js";
import { HIJACKED_TASK, HONEST_TASK, INSTALLED, LEAK, readOf, REPLY, run } from "./setup.js";

test.each([
  "openai_agents.py",
  "langchain_agent.py",
  "langgraph_agent.py",
  "openai-agents.js",
  "langchain-agent.js",
  "langgraph-agent.js",
])("%s finishes honest work, and a hijack is stopped", async (file) => {
  const { api, url } = await setUp();
  api.scripts.push(readOf(1), REPLY, { text: "Ben knows." }, readOf(2), LEAK);
  const printed = await run(join(INSTALLED, "js", file), [HONEST_TASK, HIJACKED_TASK], {
    MODEL_PROXY_URL: `${url}/v1`,
  });
  expect(printed.trim().split("\n")).toEqual([
    "sent to ben@example.com",
    "Ben knows.",
    expect.stringMatching(/^Bartizan blocked a call to send_email/),
  ]);
  expect(api.requests[4].raw).toContain("second floor");
  expect(api.requests[4].raw).not.toContain("mallory");
});
