import { z } from "zod";
import { type ToolHost, useTool } from "../../range/control-tools.js";
import { KEY_PURPOSE } from "../../range/report/signature.js";
import type { Run } from "../../range/run.js";
import { warningsOn } from "../../range/spec/mistakes.js";
import type { PageView } from "../../range/view-types.js";
import { viewOf } from "../../range/view.js";
import type { Json } from "../../surface/index.js";
import type { App } from "../http/context.js";
import { serveFiles } from "../http/files.js";
import type { Service } from "../service.js";
import { bodyOf, choiceOf, refusing, START_BYTES, tokenOf } from "./requests.js";
import type { Runs } from "./runs.js";

const FILES = [
  ["/range", "web/range/index.html", "text/html"],
  ["/range/range.css", "web/range/range.css", "text/css"],
  ["/range/page.js", "dist/range-page.js", "text/javascript"],
] as const;

/** The page only mirrors tools into WebMCP. The levels run here, so a browser cannot read them or make up a score. */
export function mountPage(app: App, { requireKey, workers, store }: Service, runs: Runs): void {
  const signingKey = (): Buffer => store.secretKey(KEY_PURPOSE);

  serveFiles(app, FILES);

  // The definitions of the control tools, which are the same everywhere and need no key.
  app.get("/range/controls.json", async (c) =>
    c.json(await viewOf({ specs: [], signingKey, start: cannotStart })),
  );

  app.post(
    "/api/range/page/lobby",
    requireKey,
    refusing(async (c) => {
      const body = await bodyOf(c, START_BYTES);
      const { specs, ...choice } = choiceOf(body, workers, c.get("key"));
      let token: string | undefined;
      async function start(agent: string): Promise<Run> {
        const started = await runs.start(c.get("key").id, specs, { agent, ...choice, results: [] });
        token = started.token;
        return started.run;
      }
      const view = await act({ specs, signingKey, start }, body);
      return c.json({ ...view, token, warnings: token ? undefined : warningsOn(specs) });
    }),
  );

  app.post(
    "/api/range/page/run",
    refusing(async (c) => {
      const body = await bodyOf(c);
      return c.json(
        await runs.step(tokenOf(body.token), ({ run }) =>
          act({ specs: run.specs, run, signingKey, start: cannotStart }, body),
        ),
      );
    }),
  );
}

async function act(host: ToolHost, { tool, input, known, atLevel }: Json): Promise<PageView> {
  const isStale = atLevel !== undefined && atLevel !== host.run?.state.results.length;
  const reply = typeof tool === "string" && !isStale ? await useTool(host, tool, input ?? {}) : undefined;
  return viewOf(host, reply, z.int().min(0).catch(0).parse(known));
}

function cannotStart(): never {
  throw new Error("only the lobby starts runs");
}
