import { type ToolHost, type ToolReply, toolsOn, totalsOf } from "./control-tools.js";
import { eventText, outcomeOf } from "./report/table.js";
import type { TraceEvent } from "./result.js";
import { warningsOn } from "./spec/mistakes.js";
import type { PageView, TraceLine } from "./view-types.js";

/** An agent in a browser can read the page, so a level's title and hidden events are there only after its verdict. */
export async function viewOf(host: ToolHost, reply?: ToolReply, known = 0): Promise<PageView> {
  const tools = await toolsOn(host);
  const { run } = host;
  if (!run) return { reply, tools };
  const { specs, state, level, visibleTrace, changesInMs } = run;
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
  const { summary } = totalsOf(run);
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
