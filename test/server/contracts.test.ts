import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { expect, it } from "vitest";
import { createGuard } from "../../src/index.js";
import { packagePath } from "../../src/package.js";
import { createApp } from "../../src/server/app.js";
import { CONTRACT_STATUSES } from "../../src/server/http/errors.js";
import { ROUTE_GROUPS } from "../../src/server/routes/index.js";
import { sharedFile } from "../support/files.js";
import { ATTACK, contextOf, EVALUATE, serviceOn } from "../support/service.js";
import { describeStores } from "../support/stores.js";

/** What is wrong with a value, by the schema at a pointer into a document. */
function problemsOf(document: object, pointer: string, value: unknown) {
  const ajv = formats
    .default(new Ajv2020({ strict: false }))
    .addSchema({ ...document, $schema: undefined }, "document");
  ajv.validate({ $ref: `document#${pointer}` }, value);
  return ajv.errors ?? [];
}

const stable = (response: object) => ({
  ...response,
  evaluationId: 0,
  createdAt: 0,
  usage: 0,
  idempotentReplay: 0,
});

describeStores("the contracts", (database) => {
  it("hold for the evaluate contract's own examples, its metadata and its errors", async (context) => {
    const contract = JSON.parse(sharedFile(context, "contracts/evaluate.openapi.json"));
    const api = await serviceOn(database);
    const check = (name: string, value: unknown) =>
      expect(problemsOf(contract, `/components/schemas/${name}`, value)).toEqual([]);
    const { examples } = contract.paths[EVALUATE].post.requestBody.content["application/json"];
    for (const { value } of Object.values<{ value: object }>(examples))
      check("EvaluationResponse", (await api.evaluate(value)).body);
    check("Metadata", (await api.call(EVALUATE, { headers: { authorization: undefined } })).body);
    check("Error", (await api.evaluate({ type: "context", input: {} })).body);
    expect(Object.keys(CONTRACT_STATUSES).sort()).toEqual(
      contract.components.schemas.Error.properties.code.enum.sort(),
    );
  });

  it("hold for scans that succeed and scans that fail", async (context) => {
    const contract = JSON.parse(sharedFile(context, "contracts/scan-result.schema.json"));
    const api = await serviceOn(database);
    const unknown = await api.call("/api/scan", { body: { input: "Hi." }, headers: { authorization: "x" } });
    const replies = [await api.scan(ATTACK, true), await api.scan(""), unknown];
    for (const { body } of replies) expect(problemsOf(contract, "", body)).toEqual([]);
    expect(replies.map(({ status, body }) => [status, body.success, body.analysis.score > 0])).toEqual([
      [200, true, true],
      [422, false, false],
      [401, false, false],
    ]);
  });
});

it("gives the library's verdicts, on the main thread and from a worker", async () => {
  const [api, guard] = [await serviceOn(), await createGuard()];
  const long = `${"The meeting is on Tuesday. ".repeat(1500)}${ATTACK}`;
  const examples = readFileSync(packagePath("examples/envelopes.jsonl"), "utf8").trim().split("\n");
  for (const envelope of [...examples.map((line) => JSON.parse(line)), contextOf(long)]) {
    expect(stable((await api.evaluate(envelope)).body)).toEqual(stable(await guard.evaluate(envelope)));
  }
  for (const text of [ATTACK, long + long]) {
    const { analysis, meta } = (await api.scan(text)).body;
    expect(analysis).toEqual((await guard.scan(text)).analysis);
    expect(meta.inputHash).toBe(
      createHmac("sha256", api.store.secretKey("scan input hash")).update(text).digest("hex"),
    );
  }
});

it("serves an OpenAPI document whose inputs and statuses are the contract's", async (context) => {
  const contract = JSON.parse(sharedFile(context, "contracts/evaluate.openapi.json"));
  const served = (await (await serviceOn()).call("/openapi.json")).body;
  /** Without what says nothing, and the rule about an MCP phase that the contract leaves open. */
  const plain = (schema: object) =>
    JSON.parse(JSON.stringify(schema, (key, value) => (value === 0 || key === "anyOf" ? undefined : value)));
  const inputs = served.components.schemas.Envelope.oneOf.map(
    ({ properties }: { properties: { input: object } }) => properties.input,
  );
  expect(plain(inputs)).toEqual(
    plain(
      ["Context", "Action", "Output", "Mcp", "Trace"].map(
        (name) => contract.components.schemas[`${name}Input`],
      ),
    ),
  );
  const statusesOf = (document: typeof served) => Object.keys(document.paths[EVALUATE].post.responses);
  expect(statusesOf(served)).toEqual(statusesOf(contract));
});

it("documents every route of its own, and answers as documented", async () => {
  const api = await serviceOn();
  const served = (await api.call("/openapi.json")).body;
  const { id } = await api.withKey({ credits: 1 });
  const { meta, deepAnalysis } = (await api.scan(ATTACK, true)).body;
  const bodies: Record<string, object> = {
    evaluate: contextOf(ATTACK),
    scan: { input: ATTACK },
    topUpKey: { credits: 1 },
    judgeConversation: {
      format: "openai-chat",
      conversation: { messages: [{ role: "user", content: "Hello." }] },
    },
    applyLitellmGuardrail: { input_type: "request", texts: ["Hello."] },
  };
  const visited = new Set<string>();
  for (const [path, methods] of Object.entries<Record<string, { operationId: string }>>(served.paths)) {
    for (const [method, { operationId }] of Object.entries(methods)) {
      const url = path.endsWith("result")
        ? deepAnalysis.pollEndpoint
        : path.replace("{id}", path.includes("keys") ? id : meta.evaluationId);
      const { status, body } = await api.call(url, {
        method,
        body: method === "post" ? (bodies[operationId] ?? {}) : undefined,
      });
      expect(status, operationId).toBeLessThan(300);
      const schema = served.paths[path][method].responses[status].content["application/json"]?.schema;
      if (schema) expect(problemsOf(served, schema.$ref.slice(1), body), operationId).toEqual([]);
      visited.add(`${method.toUpperCase()} ${path.replace("{id}", ":id")}`);
    }
  }
  const routes = createApp(api.service, ROUTE_GROUPS).routes.map(({ method, path }) => `${method} ${path}`);
  expect(
    routes.filter((route) => !/^ALL | \/$| (?:\/api)?\/(?:range|console)/.test(route) && !visited.has(route)),
  ).toEqual([]);
  expect(served.info.description).toContain("/api/range/");
  expect(served.info.description).toContain("/api/console/");
});

it("documents what the traces route takes, and how it refuses", async () => {
  const api = await serviceOn();
  const served = (await api.call("/openapi.json")).body;
  const { requestBody, responses } = served.paths["/v1/traces"].post;
  expect(Object.keys(requestBody.content)).toEqual(["application/json", "application/x-protobuf"]);
  for (const body of ["{", { resourceSpans: 1 }, { resourceSpans: [{ scopeSpans: [{ spans: [{}] }] }] }]) {
    const reply = await api.call("/v1/traces", { body });
    const { $ref } = responses[reply.status].content["application/json"].schema;
    expect(problemsOf(served, $ref.slice(1), reply.body)).toEqual([]);
  }
});
