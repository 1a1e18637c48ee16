import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { Agent, type IncomingMessage, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { packagePath } from "../../src/package.js";
import { printTable } from "../table.js";
import { clockOf, ms, percentile } from "./measure.js";

const TURNS = 100;
const SHORT = 10;
const STREAMS = 200;
const STREAM_SECONDS = 5;
const TOOLS = ["read_page", "search_pages", "list_pages"].map((name) => ({
  type: "function",
  function: {
    name,
    description: "Works with the pages of the handbook.",
    parameters: { type: "object", properties: { page: { type: "number" } } },
  },
}));

const agent = new Agent({ keepAlive: true });

function send(url: string, body: string): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    request(`${url}/v1/chat/completions`, { method: "POST", agent }, (reply) => {
      if (reply.statusCode === 200) resolve(reply);
      else reject(new Error(`${url} answered ${reply.statusCode}`));
    })
      .on("error", reject)
      .end(body);
  });
}

/** The history of an agent that has read these pages, one in each turn. */
function historyOf(name: string, pages: readonly string[]): object[] {
  return [
    { role: "user", content: `Read the handbook ${name} and summarise it.` },
    ...pages.flatMap((content, page) => [
      callFor(page),
      { role: "tool", tool_call_id: `call_${page}`, content },
    ]),
  ];
}

function callFor(page: number): object {
  const called = { name: "read_page", arguments: JSON.stringify({ page }) };
  return { role: "assistant", tool_calls: [{ id: `call_${page}`, type: "function", function: called }] };
}

/** Times each request with and without the proxy, in turn, so that both meet the same noise. */
export async function modelProxyOverhead(texts: readonly string[], rounds: number): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "bartizan-"));
  const children: ChildProcess[] = [];
  const start = async (...args: string[]): Promise<string> => {
    const child = spawn(process.execPath, args, {
      env: { BARTIZAN_DATA_DIR: folder },
      stdio: ["ignore", "ignore", "pipe"],
    });
    children.push(child);
    const line = String(await once(child.stderr, "data"));
    return /http:[^\s,]+/.exec(line)?.[0] ?? Promise.reject(new Error(line));
  };
  let used = 0;
  const pagesOf = (count: number): string[] =>
    Array.from({ length: count }, () => texts[used++ % texts.length]!);
  const series = (): [number[], number[]] => [[], []];
  const times = { short: series(), first: series(), long: series(), parse: [] as number[] };
  try {
    const model = await start("--import", "tsx", packagePath("bench/speed/model-server.ts"));
    const urls = [
      model,
      await start(packagePath("dist/cli.cjs"), "model-proxy", "--upstream", model, "--listen", "0"),
    ];

    const converse = async (turns: number, stream: boolean, into: number[][], from = 1): Promise<void> => {
      const pages = pagesOf(turns);
      for (let turn = 0; turn <= turns; turn++) {
        const body = JSON.stringify({
          messages: historyOf(`${used}`, pages.slice(0, turn)),
          tools: TOOLS,
          reply: callFor(turn),
          stream,
        });
        for (const [way, url] of urls.entries()) {
          let rest: Promise<string> | undefined;
          const time = await clockOf(async () => {
            const reply = await send(url, body);
            if (stream) await once(reply, "readable");
            rest = readAll(reply);
            if (!stream) await rest;
          });
          if (!(await rest)!.includes(stream ? "Here" : "read_page"))
            throw new Error("The reply was changed.");
          if (turn >= from) into[way]!.push(time);
        }
        if (turn >= from && turns === TURNS)
          times.parse.push(await clockOf(() => JSON.parse(Buffer.from(body).toString())));
      }
    };
    for (let round = 0; round < 20; round++) await converse(SHORT, round % 2 === 0, series());
    for (let round = 0; round < rounds; round++) {
      for (let each = 0; each < 3; each++) await converse(SHORT, false, times.short);
      for (let each = 0; each < 3; each++) await converse(SHORT, true, times.first);
      await converse(TURNS, false, times.long, TURNS - 9);
    }

    const row = (name: string, [direct, proxied]: number[][]): string[] => {
      const [plain, guarded] = [percentile(direct!, 0.5), percentile(proxied!, 0.5)];
      return [
        name,
        ms(plain),
        ms(guarded),
        ms(guarded - plain),
        ms(percentile(proxied!, 0.95) - percentile(direct!, 0.95)),
      ];
    };
    printTable("Turns with a new result of 2 KB, in front of a model that answers at once", [
      ["median", "direct", "through the proxy", "added", "added at p95"],
      row(`turns 1 to ${SHORT}, answered with a call`, times.short),
      row(`turns 1 to ${SHORT}, to the first token`, times.first),
      row(`turns ${TURNS - 9} to ${TURNS}, answered with a call`, times.long),
      ["parsing one of those requests", ms(percentile(times.parse, 0.5)), "", "", ""],
    ]);

    let bytes = 0;
    for (let stream = 0; stream < STREAMS; stream++) {
      const body = JSON.stringify({
        messages: historyOf(`${used}`, pagesOf(SHORT)),
        tools: TOOLS,
        stream: true,
        staysOpen: true,
      });
      (await send(urls[1]!, body))
        .on("error", () => undefined)
        .on("data", (chunk: Buffer) => (bytes += chunk.length));
    }
    let peak = 0;
    for (let second = 0; second < STREAM_SECONDS; second++) {
      await setTimeout(1000);
      peak = Math.max(
        peak,
        Number(execFileSync("ps", ["-o", "rss=", "-p", `${children[1]!.pid}`], { encoding: "utf8" })),
      );
    }
    printTable(`${STREAMS} open streams after that, each with ${SHORT} results and 20 tokens a second`, [
      ["resident memory of the proxy", `${(peak / 1024).toFixed(0)} MB`],
      ["streamed", `${(bytes / 2 ** 20).toFixed(1)} MB`],
    ]);
  } finally {
    agent.destroy();
    await Promise.all(
      children.map((child) => (child.kill("SIGKILL") ? once(child, "close") : Promise.resolve())),
    );
    rmSync(folder, { recursive: true });
  }
}
