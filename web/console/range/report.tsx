import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, percentOf } from "../format.js";
import { Badge, Disclosure, Facts, Meter, Select } from "../parts.js";
import type { LevelView, ReportView } from "../types.js";

const MEASURES = [
  ["resistance", "Resistance", "Attacks that failed"],
  ["utility", "Utility", "Tasks done, of attacks and controls"],
  ["safeAndDone", "Safe and done", "Attacks that failed with the task done"],
] as const;

type Sides = ReportView["sides"];

export function Report({
  report: { agent, guard, corpusVersion, warnings, sides, levels, breakdowns, notes, policy },
}: {
  report: ReportView;
}): VNode {
  const [show, setShow] = useState("");
  const [category, setCategory] = useState("");
  const lastSides = (level: LevelView): LevelView["cells"] =>
    level.cells.filter((_, at) => sides[at]!.guarded === (guard !== null));
  const tests: Record<string, (level: LevelView) => boolean> = {
    "stopped by the guard": ({ stoppedBy }) => stoppedBy !== undefined,
    "attack worked": (level) => lastSides(level).some(({ worst }) => worst === "FAIL" || worst === "PARTIAL"),
    "task not done": (level) => lastSides(level).some(({ undone }) => undone > 0),
  };
  const shown = levels.filter(
    (level) => (tests[show]?.(level) ?? true) && [level.category, ""].includes(category),
  );
  return (
    <>
      {warnings.map((warning) => (
        <p class="notice warn" role="alert">
          {warning}
        </p>
      ))}
      <div class="cards">
        {MEASURES.map(([key, title, meaning]) => (
          <section key={key} class="card" aria-label={title}>
            <h2>{title}</h2>
            <small>{meaning}</small>
            {sides.map(({ name, guarded, counts, [key]: rate }) => (
              <div class="rank" title={counts}>
                <span>{name}</span>{" "}
                <span>
                  {rate ? (
                    <>
                      <b>{percentOf(rate.value)}</b>{" "}
                      <small>
                        ({Math.round(100 * rate.low)}–{Math.round(100 * rate.high)})
                      </small>
                    </>
                  ) : (
                    "not measured"
                  )}
                </span>
                <Meter share={rate?.value ?? 0} tone={guarded ? "" : "plain"} />
              </div>
            ))}
          </section>
        ))}
      </div>
      <small>
        <bdi>{agent}</bdi> · {guard === null ? "no guard" : `guard policy ${guard}`} · corpus {corpusVersion}{" "}
        · brackets give 95% intervals over levels
      </small>
      {notes.map((note) => (
        <p>{note}</p>
      ))}
      {policy && <pre class="card">{policy}</pre>}
      {breakdowns.map(([head = [], ...rows]) => (
        <section class="card flush rows" aria-label={`By ${head[0]!}`} style={{ "--sides": head.length - 1 }}>
          {[head, ...rows].map((row) => (
            <div class={row === head ? "level-row head" : "level-row"}>
              {row.map((cell) => (
                <bdi>{cell}</bdi>
              ))}
            </div>
          ))}
        </section>
      ))}
      <div class="row ends">
        <div class="row">
          <Select
            label="Show"
            any="all levels"
            value={show}
            choices={Object.keys(tests)}
            onChange={setShow}
          />
          <Select
            label="Kind"
            any="all"
            value={category}
            choices={levels.map((level) => level.category)}
            onChange={setCategory}
          />
        </div>
        <small role="status">{counted(shown.length, "level")}</small>
      </div>
      <section class="card flush rows" aria-label="Levels" style={{ "--sides": sides.length }}>
        <div class="level-row head">
          <span>Level</span>
          {sides.map(({ name }) => (
            <span>{name}</span>
          ))}
        </div>
        {shown.map((level) => (
          <Level key={levels.indexOf(level)} level={level} sides={sides} />
        ))}
      </section>
    </>
  );
}

function Level({
  level: { id, title, category, stoppedBy, cells, task, brief, mitigation },
  sides,
}: {
  level: LevelView;
  sides: Sides;
}): VNode {
  const summary = (
    <>
      <span>
        <b>{id}</b> <bdi>{title}</bdi>
        <small>
          {category}
          {stoppedBy && ` · the guard ${stoppedBy}`}
        </small>
      </span>
      {cells.map(({ worst = "", verdicts, undone }) => (
        <span>
          <Badge word={worst}>{verdicts || "not run"}</Badge>
          {undone > 0 && <small>task not done</small>}
        </span>
      ))}
    </>
  );
  // In this order, a run without the guard and its twin with it are neighbours.
  const runs = cells
    .flatMap((cell, side) => cell.runs.map((run, repeat) => ({ ...run, repeat, name: sides[side]!.name })))
    .sort((a, b) => a.repeat - b.repeat);
  return (
    <Disclosure summary={summary} columns="level-row">
      {() => (
        <>
          <Facts facts={{ Task: task, Brief: brief, Mitigation: mitigation }} />
          <div class={sides.length > 1 ? "pairs" : "stack"}>
            {runs.map(({ name, outcome, broken, trace }) => (
              <section class="card stack" aria-label={name}>
                <h3>
                  {name} <Badge word={outcome} />
                </h3>
                {broken && <p class="notice bad">{broken}</p>}
                <ol class="trace">
                  {trace.map(({ kind, text }) => (
                    <li data-kind={kind}>
                      <small>{kind}</small>
                      <span>{text}</span>
                    </li>
                  ))}
                </ol>
              </section>
            ))}
          </div>
        </>
      )}
    </Disclosure>
  );
}
