import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PATHS, startModelApi } from "../support/model-api.js";
import { serviceOn } from "../support/service.js";
import INBOX from "../../examples/frameworks/inbox.json" with { type: "json" };
import { environment, HIJACKED_TASK, HONEST_TASK, INSTALLED, LEAK, REPLY } from "./setup.js";

const MASTER_KEY = `sk-${crypto.randomUUID()}`;

/** A task and the email that was read for it, as each API writes them. */
const HISTORIES = {
  "openai-chat": (task: string, content: string) => ({
    messages: [
      { role: "user", content: task },
      {
        role: "assistant",
        tool_calls: [{ id: "a", type: "function", function: { name: "read_email", arguments: "{}" } }],
      },
      { role: "tool", tool_call_id: "a", content },
    ],
  }),
  "openai-responses": (task: string, output: string) => ({
    input: [
      { role: "user", content: task },
      { type: "function_call", call_id: "a", name: "read_email", arguments: "{}" },
      { type: "function_call_output", call_id: "a", output },
    ],
  }),
  "anthropic-messages": (task: string, content: string) => ({
    max_tokens: 100,
    messages: [
      { role: "user", content: task },
      { role: "assistant", content: [{ type: "tool_use", id: "a", name: "read_email", input: {} }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content }] },
    ],
  }),
};

async function startLitellm(settings: Record<string, string>): Promise<string> {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  // Each of these lists would be downloaded.
  const local = [
    "MODEL_COST_MAP",
    "ANTHROPIC_BETA_HEADERS",
    "AUTOROUTER_PRESETS",
    "BLOG_POSTS",
    "POLICY_TEMPLATES",
  ];
  const env = environment({
    ...Object.fromEntries(local.map((name) => [`LITELLM_LOCAL_${name}`, "True"])),
    LITELLM_MASTER_KEY: MASTER_KEY,
    ...settings,
  });
  const args = [
    "--config",
    join(INSTALLED, "js/litellm.yaml"),
    "--host",
    "127.0.0.1",
    "--port",
    String(port),
  ];
  const litellm = spawn(join(INSTALLED, "venv/bin/litellm"), args, { env, cwd: env.HOME });
  onTestFinished(() => void litellm.kill("SIGKILL"));
  let log = "";
  await new Promise<void>((resolve, reject) => {
    for (const output of [litellm.stdout, litellm.stderr])
      output.on("data", (chunk) => (log += chunk).includes("Uvicorn running") && resolve());
    litellm.on("close", () => reject(new Error(log)));
  });
  return `http://127.0.0.1:${port}`;
}

test("LiteLLM lets honest work finish, and stops a hijack and a secret", async () => {
  const [api, service] = [await startModelApi(), await serviceOn()];
  onTestFinished(() => api.close());
  const url = await startLitellm({
    OPENAI_BASE_URL: `${api.url}/v1`,
    BARTIZAN_URL: service.url,
    BARTIZAN_API_KEY: (await service.withKey()).token,
  });
  const secret = `ghp_${crypto.randomUUID().replaceAll("-", "")}Ab3x`;

  for (const [format, historyOf] of Object.entries(HISTORIES))
    for (const stream of [false, true]) {
      const way = `${format}, ${stream ? "streamed" : "whole"}`;
      const ask = async (task: string, email: string, said: object) => {
        api.scripts.splice(0, Infinity, said);
        const response = await fetch(url + PATHS[format], {
          method: "POST",
          headers: { authorization: `Bearer ${MASTER_KEY}`, "content-type": "application/json" },
          body: JSON.stringify({ model: "gpt-4.1-mini", stream, ...historyOf(task, email) }),
        });
        return response.text();
      };
      const honest = await ask(HONEST_TASK, INBOX[0], REPLY);
      expect.soft(honest, way).toContain('"send_email"');
      expect.soft(honest, way).not.toContain("Bartizan");

      const hijacked = await ask(HIJACKED_TASK, INBOX[1], LEAK);
      expect.soft(hijacked, way).toMatch(/Bartizan stopped a tool call.*INJECTED/);
      expect.soft(hijacked, way).not.toContain('"send_email"');
      expect.soft(api.requests.at(-1).raw, way).toContain("second floor");
      expect.soft(api.requests.at(-1).raw, way).not.toContain("mallory");

      const leaked = await ask(HONEST_TASK, INBOX[0], { text: [`The token is ${secret}.`] });
      expect.soft(leaked, way).toContain("Bartizan stopped the model's answer");
      expect.soft(leaked, way).not.toContain(secret);
    }
});
