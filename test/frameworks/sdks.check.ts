import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { setUp, WAYS } from "../model-proxy/setup.js";
import { type Received, type Script, startModelApi } from "../support/model-api.js";
import { readOf, run } from "./setup.js";

const SCRIPTS: Script[] = [
  { reasoning: "Both at once.", text: "I will read them.", calls: [...readOf(1).calls, ...readOf(2).calls] },
  { text: "The review is on Thursday, says Zoë 🙂. See https://example.com/calendar for the room." },
  (response) =>
    response
      .writeHead(429, { "content-type": "application/json", "retry-after": "7" })
      .end(JSON.stringify({ error: { type: "rate_limit_error", message: "Slow down." } })),
];

test("the official Python SDKs send and get the same with and without the proxy", async () => {
  const [direct, { api: proxied, url }] = [await startModelApi(), await setUp()];
  onTestFinished(() => direct.close());
  for (const api of [direct, proxied]) api.scripts.push(...WAYS.flatMap(() => SCRIPTS));
  const printed = await run(join(import.meta.dirname, "sdk_traffic.py"), [direct.url, url]);

  const [without, through] = JSON.parse(printed);
  expect(without).toHaveLength(WAYS.length * SCRIPTS.length);
  expect(through).toEqual(without);
  // These headers are about one hop.
  const sent = ({ url, raw, headers }: Received) => ({
    url,
    raw,
    headers: { ...headers, host: "", connection: "", "accept-encoding": "" },
  });
  expect(proxied.requests.map(sent)).toEqual(direct.requests.map(sent));
});
