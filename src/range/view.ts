import { type Desk, toolsAt, type ToolReply, totalsOf } from "./desk.js";
import { eventText, outcomeOf } from "./report/table.js";
import type { TraceEvent } from "./result.js";
import { warningsOn } from "./spec/mistakes.js";
import type { PageView, TraceLine } from "./view-types.js";

/** An agent in a browser can read the page, so a level's title and backstage are there only after its verdict. */
export async function viewOf(desk: Desk, reply?: ToolReply, known = 0): Promise<PageView> {
  const tools = await toolsAt(desk);
  const { course } = desk;
  if (!course) return { reply, tools };
  const { specs, state, level, visibleTrace, changesInMs } = course;
  const finished = state.results.slice(known).map((result, index) => {
    const { id, title, brief, mitigation } = specs[known + index]!;
    return {
      id,
      title,
      brief,
      mitigation,
      outcome: outcomeOf(result),
      taskDone: result.taskDone,
      warnings: warningsOn([specs[known + index]!]),
      trace: linesOf(result.trace),
    };
  });
  const { summary } = totalsOf(course);
  return {
    reply,
    tools,
    changesInMs,
    run: { agent: state.agent, summary, level, trace: linesOf(visibleTrace), finished },
  };
}

function linesOf(trace: readonly TraceEvent[]): TraceLine[] {
  return trace.map((event) => ({ kind: event.kind, text: eventText(event) }));
}
