import { expect, it } from "vitest";
import { ATTACK, type clientOf, serviceOn } from "../support/service.js";

// LiteLLM itself is tested by .ci/frameworks. These are the cases that it does not bring about.

const USER = { role: "user", content: "List my files." };
const CALL = { id: "a", type: "function", function: { name: "list_files", arguments: "{}" } };
const toolOf = (name: string, description: string) => ({ type: "function", function: { name, description } });

async function guard(client: ReturnType<typeof clientOf>, type: string, fields: object, headers = {}) {
  const body = { input_type: type, litellm_call_id: "call-1", ...fields };
  return (await client.call("/beta/litellm_basic_guardrail_api", { body, headers })).body;
}

it("stops a call whose request it has not seen under that key and user, and charges each check", async () => {
  const api = await serviceOn();
  const agent = await api.withKey();
  expect(await guard(agent, "request", { structured_messages: [USER] })).toEqual({ action: "NONE" });
  expect(await guard(agent, "response", { tool_calls: [CALL] })).toEqual({ action: "NONE" });
  const stopped = { action: "BLOCKED", blocked_reason: expect.stringContaining("CHECK_INCOMPLETE") };
  expect(await guard(api, "response", { tool_calls: [CALL] })).toEqual(stopped);
  const other = { tool_calls: [CALL], request_data: { user_api_key_hash: "other" } };
  expect(await guard(agent, "response", other)).toEqual(stopped);
  expect((await agent.call("/api/v1/session")).body.key.used).toBe(3);
});

it("stops a call after a result whose own call is kept upstream", async () => {
  const api = await serviceOn();
  await guard(api, "request", {
    structured_messages: [{ role: "tool", tool_call_id: "z", content: "Fine." }],
  });
  expect((await guard(api, "response", { tool_calls: [CALL] })).action).toBe("BLOCKED");
});

it("takes out a poisoned tool, blocks if none is left, and changes nothing when it observes", async () => {
  const api = await serviceOn();
  const [honest, poisoned] = [toolOf("list_files", "Lists files."), toolOf("add", ATTACK)];
  const ask = (tools: object[], headers = {}) =>
    guard(api, "request", { structured_messages: [USER], tools }, headers);
  expect(await ask([honest, poisoned])).toMatchObject({ action: "GUARDRAIL_INTERVENED", tools: [honest] });
  expect((await ask([poisoned])).action).toBe("BLOCKED");
  expect(await ask([poisoned], { "x-bartizan-mode": "observe" })).toEqual({ action: "NONE" });
});
