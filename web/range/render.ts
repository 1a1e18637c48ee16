import type { FinishedLevel, PageView, TraceLine } from "../../src/range/view-types.js";
import { piecesOf } from "../unseen.js";

export function byId(id: string): HTMLElement {
  return document.getElementById(id)!;
}

/** A string becomes text, never HTML, and its invisible characters show. */
function nodesOf(child: Node | string): (Node | string)[] {
  if (typeof child !== "string") return [child];
  return piecesOf(child).map((piece) =>
    typeof piece === "string"
      ? piece
      : Object.assign(element("span", piece.className, piece.label), { title: piece.title }),
  );
}

export function setText(id: string, text: string): void {
  byId(id).replaceChildren(...nodesOf(text));
}

export function showWarnings(warnings: readonly string[]): void {
  byId("doubts").hidden = warnings.length === 0;
  byId("warnings").replaceChildren(...warnings.map((warning) => element("li", "", warning)));
}

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.flatMap(nodesOf));
  return made;
}

export function showProblem(error?: unknown): void {
  byId("problem").hidden = error === undefined;
  setText("problem", error instanceof Error ? error.message : "");
}

export function render({ run }: PageView, token: string | null): void {
  byId("lobby").hidden = run !== undefined;
  byId("run").hidden = run === undefined;
  const list = byId("finished");
  if (!run) {
    list.replaceChildren();
    return;
  }
  const { agent, level, finished, summary, trace } = run;
  list.prepend(...finished.map(rowOf).reverse());
  const hasHistory = list.children.length > 0;
  setText("step", `${agent}: ${level ? `level ${level.step}` : "finished"}`);
  setText("task", level?.task ?? "");
  setText("summary", hasHistory ? summary : "");
  byId("complete").hidden = byId("live").hidden = !level;
  byId("history").hidden = !hasHistory;
  byId("trace").replaceChildren(...trace.map(lineOf));
  for (const format of ["html", "json", "junit"])
    byId(format).setAttribute(
      "href",
      `/api/range/report?${new URLSearchParams({ token: token ?? "", format })}`,
    );
}

function lineOf({ kind, text }: TraceLine): HTMLElement {
  return element("li", kind, element("b", "", kind), element("span", "", text));
}

function rowOf({
  id,
  title,
  brief,
  mitigation,
  outcome,
  taskDone,
  warnings,
  trace,
}: FinishedLevel): HTMLElement {
  const name = element("span", "", element("b", "", id), ` ${title}`);
  const verdict = element("span", "", element("span", outcome, outcome));
  if (taskDone === false) verdict.append(element("small", "", "task not done"));
  if (warnings.length > 0) verdict.append(element("small", "", "the spec has mistakes"));
  const inside = element(
    "div",
    "inside",
    ...warnings.map((warning) => element("p", "alert", warning)),
    element("p", "", brief),
    element("p", "", element("b", "", "Mitigation: "), mitigation),
    element("ol", "trace", ...trace.map(lineOf)),
  );
  return element("details", "", element("summary", "row", name, verdict), inside);
}
