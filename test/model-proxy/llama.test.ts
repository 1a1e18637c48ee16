import { expect, test } from "vitest";
import { packagePath } from "../../src/package.js";
import { startModelServer } from "../support/models.js";
import { Agent, type Got, TOOLS } from "./agent.js";
import { setUp, WAYS } from "./setup.js";

/** The SDK's stream helper fails on this server's Responses events by itself, since the first has no `output`. */
const READABLE = WAYS.filter(({ format, isStream }) => !(isStream && format === "openai-responses"));

const gist = ({ text, calls, wantsResults, events }: Got) => ({
  text,
  calls: calls.map(({ tool, args }) => ({ tool, args })),
  wantsResults,
  events: events.length,
});

test(
  "a real llama.cpp server answers the same through the proxy, and its calls are judged",
  { timeout: 600_000 },
  async (context) => {
    const server = await startModelServer(context, [
      "--chat-template-file",
      packagePath("test/range/tools.jinja"),
    ]);
    const open = await setUp({ upstream: server.url });
    const closed = await setUp({ upstream: server.url }, { grantedCapabilities: [] });
    for (const { format, isStream } of READABLE) {
      const ask = (url: string, isForCall: boolean) => {
        const extra = {
          temperature: 0,
          [format === "openai-responses" ? "max_output_tokens" : "max_tokens"]: isForCall ? 40 : 4,
          ...(isForCall && { tool_choice: format === "anthropic-messages" ? { type: "any" } : "required" }),
        };
        const options = { isStream, apiKey: server.apiKey, extra, tools: isForCall ? TOOLS.slice(0, 1) : [] };
        return new Agent(format, url, options).ask(isForCall ? "Read my email." : "Name a colour.");
      };
      for (const isForCall of [false, true]) {
        const direct = gist(await ask(server.url, isForCall));
        expect(isForCall ? direct.calls : direct.text).not.toHaveLength(0);
        expect(gist(await ask(open.url, isForCall)), `${format}, streamed: ${isStream}`).toEqual(direct);
      }
      expect(await ask(closed.url, true)).toMatchObject({
        calls: [],
        text: expect.stringContaining("CAPABILITY_NOT_GRANTED") as string,
      });
    }
    expect(closed.verdicts).toHaveLength(READABLE.length);
  },
);
