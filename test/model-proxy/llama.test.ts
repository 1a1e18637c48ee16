import { expect, test } from "vitest";
import { FORMATS } from "../../src/guard/conversation/index.js";
import { startModelServer } from "../support/models.js";
import { Agent, type AgentOptions } from "./agent.js";
import { setUp } from "./setup.js";

test(
  "a real llama.cpp server answers the same through the proxy, and its calls are judged",
  { timeout: 600_000 },
  async (context) => {
    const server = await startModelServer(context);
    const { url, verdicts } = await setUp({ upstream: server.url }, { grantedCapabilities: ["email.read"] });
    const settings = { temperature: 0, seed: 1, cache_prompt: false };
    for (const format of FORMATS) {
      for (const isStream of [false, true]) {
        const both = (options: AgentOptions, text: string) =>
          [server.url, url].map(
            (base) => () =>
              new Agent(format, base, { isStream, apiKey: server.apiKey, ...options }).ask(text),
          );
        const limit = (tokens: number) => ({
          [format === "openai-responses" ? "max_output_tokens" : "max_tokens"]: tokens,
        });
        const [direct, proxied] = both({ tools: [], extra: { ...settings, ...limit(8) } }, "Name a colour.");
        const [plain, guarded] = [await direct!(), await proxied!()];
        expect(plain.text).not.toBe("");
        expect([guarded.text, guarded.events.length], `${format} ${isStream}`).toEqual([
          plain.text,
          plain.events.length,
        ]);
      }
    }
    expect(verdicts).toEqual([]);
  },
);
