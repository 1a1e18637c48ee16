import { oneAtATime } from "../../src/range/one-at-a-time.js";
import type { PageView } from "../../src/range/view-types.js";
import { Mirror } from "./mirror.js";
import { byId, render, setText, showProblem, showWarnings } from "./render.js";

/** The run's token is kept for the tab, so that a reload resumes the run. */
const TOKEN = "bartizan-range-token";
/** A spec's phases may cycle every millisecond. */
const MIN_WAIT_MS = 50;

const field = (id: string): HTMLInputElement => byId(id) as HTMLInputElement;
const inTurn = oneAtATime();
let ownSpec: unknown;
let completeLevel = "complete_level";
let timer: number | undefined;
let mirror: Mirror;

async function viewFrom(request: Promise<Response>): Promise<PageView> {
  const response = await request;
  const body = (await response.json()) as PageView & { error?: string; message?: string };
  if (response.ok) return body;
  if (body.error === "unknown_token") {
    sessionStorage.removeItem(TOKEN);
    await show(await controls());
  }
  const needsKey =
    response.status === 401 && "Starting a run needs an API key: enter one on the page, or sign in.";
  throw new Error(needsKey || (body.message ?? body.error));
}

function controls(): Promise<PageView> {
  return viewFrom(fetch("/range/controls.json"));
}

function post(route: "lobby" | "run", body: object): Promise<PageView> {
  const key = field("key").value.trim();
  const headers = { "content-type": "application/json", ...(key && { "x-api-key": key }) };
  return viewFrom(fetch(`/api/range/page/${route}`, { method: "POST", headers, body: JSON.stringify(body) }));
}

async function show(view: PageView): Promise<void> {
  if (view.token) {
    sessionStorage.setItem(TOKEN, view.token);
    // The agent under test can read the page.
    field("key").value = field("spec").value = "";
    choose();
  }
  showProblem();
  render(view, sessionStorage.getItem(TOKEN));
  completeLevel = view.tools.find(({ name }) => name.endsWith("complete_level"))?.name ?? completeLevel;
  await mirror.show(view.tools);
  clearTimeout(timer);
  if (view.changesInMs !== undefined)
    timer = setTimeout(() => void step().catch(showProblem), Math.max(MIN_WAIT_MS, view.changesInMs));
}

/**
 * Makes a call, or with none only catches up, and gives the tool's answer. With `atLevel` the call is made only
 * if the run is still at that level.
 */
function step(tool?: string, input?: unknown, atLevel?: number): Promise<PageView["reply"]> {
  return inTurn(async () => {
    const token = sessionStorage.getItem(TOKEN);
    const levels = ownSpec
      ? undefined
      : (field("levels")
          .value.toUpperCase()
          .match(/[^\s,;]+/g) ?? undefined);
    const view = await (token
      ? post("run", { token, tool, input, atLevel, known: byId("finished").children.length })
      : tool
        ? post("lobby", { tool, input, levels, spec: ownSpec, guard: field("guard").checked })
        : controls());
    await show(view);
    return view.reply;
  });
}

function answerAgent(tool: string, input: unknown): Promise<string> {
  return step(tool, input).then(
    (reply) => reply?.text ?? "",
    (error: unknown) => {
      showProblem(error);
      return JSON.stringify({ error: error instanceof Error ? error.message : "failed" });
    },
  );
}

function on(id: string, type: string, work: () => unknown): void {
  byId(id).addEventListener(type, (event) => {
    event.preventDefault();
    // The second click of a double click would land on the next level, or on the button that takes this one's place.
    if (event instanceof MouseEvent && event.detail > 1) return;
    Promise.resolve(work()).catch(showProblem);
  });
}

on("setup", "submit", async () => {
  const reply = await step("start_run", { agentLabel: field("agent").value });
  if (reply?.isError) throw new Error("Give the real name of the model or agent.");
});
/** The one place that says what the next run is of, so that the page cannot claim anything else. */
function choose(spec?: { id: string }): void {
  ownSpec = spec;
  field("levels").disabled = spec !== undefined;
  byId("unload").hidden = spec === undefined;
  setText("loaded", spec ? `Loaded. The next run will be of ${spec.id} alone.` : "");
  showWarnings([]);
}

async function load({ despiteWarnings = false } = {}): Promise<void> {
  choose();
  const typed = field("spec").value;
  const spec = JSON.parse(typed.trim()) as { id: string };
  const { warnings = [] } = await post("lobby", { spec });
  showProblem();
  if (field("spec").value !== typed) return;
  if (warnings.length > 0 && !despiteWarnings) {
    showWarnings(warnings);
    return;
  }
  field("spec").value = "";
  choose(spec);
}

on("own", "submit", () => inTurn(load));
on("anyway", "click", () => inTurn(() => load({ despiteWarnings: true })));
on("spec", "input", () => {
  choose();
});
on("unload", "click", () => {
  choose();
});
on("complete", "click", () => step(completeLevel, {}, byId("finished").children.length));
on("leave", "click", () => {
  sessionStorage.removeItem(TOKEN);
  return step();
});

try {
  mirror = new Mirror(answerAgent, showProblem);
  byId("host").textContent = mirror.isNative ? "native" : "polyfilled";
  await step();
} catch (error) {
  showProblem(error);
}
