import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { TYPES } from "../../../src/server/defaults.js";
import { post, session, useAction } from "../api.js";
import { Empty, Form, Header, Problem, Select, Tabs } from "../parts.js";
import { linkTo, type PageProps } from "../route.js";
import type { About, Explained } from "../types.js";
import { EXAMPLES, type Type } from "./examples.js";
import { type Draft, draftOf, type Field, fieldsOf, inputOf, isShown } from "./fields.js";
import { Result } from "./result.js";

interface Work {
  readonly draft: Draft;
  /** The last draft that the person typed, which an example does not replace. */
  readonly own?: Draft;
  readonly result?: Explained & { readonly draft: Draft; readonly envelope: object };
}

/** Work outlasts a look at another page and an expired sign-in. It is in memory alone, and signing out clears it. */
const kept = new Map<Type, Work>();
session.addEventListener("forget", () => kept.clear());

export function Playground({ about, query }: PageProps): VNode {
  const types = Object.keys(TYPES) as Type[];
  const type = types.find((one) => one === query.type) ?? "context";
  return (
    <>
      <Header
        title="Playground"
        lead="Judge an input as the API would. The verdict is stored, and the input is not."
      />
      <div class="row">
        <Tabs
          label="Evaluations"
          current={type}
          tabs={types.map((one) => [one, linkTo("playground", { type: one })])}
        />
        <p class="faint">{TYPES[type]}</p>
      </div>
      <Bench key={type} type={type} about={about} />
    </>
  );
}

function Bench({ type, about }: { type: Type; about: About }): VNode {
  const fields = fieldsOf(type, about.choices);
  const examples = Object.entries(EXAMPLES[type]);
  const [work, setWork] = useState<Work>(
    () =>
      kept.get(type) ?? {
        draft: { ...draftOf(fields, examples[0]![1]), policy: about.key.policy ?? about.policies[0] },
      },
  );
  const { draft, own, result } = work;
  const { run, error, isBusy } = useAction();
  const answer = useRef<HTMLDivElement>(null);
  kept.set(type, work);

  function judge(judged: Draft): void {
    run(async () => {
      setWork((now) => ({ own: now.own, draft: judged }));
      const envelope = { type, input: inputOf(fields, judged), policy: { id: judged.policy } };
      const explained = await post<Explained>("/api/console/evaluate", envelope);
      setWork((now) => ({ ...now, result: { ...explained, draft: judged, envelope } }));
      // On a narrow screen the answer is below the form.
      if (answer.current && answer.current.getBoundingClientRect().top > innerHeight / 2)
        answer.current.scrollIntoView();
    });
  }
  const edit = (path: string) => (typed: string) =>
    setWork((now) => {
      const edited = { ...now.draft, [path]: typed };
      // Choosing a policy or a source for an example is no draft worth more than the last one typed.
      const isTyped = typeof fields.find((field) => field.path === path)?.kind === "string";
      return { ...now, draft: edited, own: isTyped || now.own === now.draft ? edited : now.own };
    });

  return (
    <div class="bench">
      <section
        class="card stack"
        aria-label="Input"
        onKeyDown={({ key, ctrlKey, metaKey }) => {
          if (key === "Enter" && (ctrlKey || metaKey)) judge(draft);
        }}
      >
        <div class="row tight" role="group" aria-label="Examples">
          {examples.map(([name, input]) => {
            const example: Draft = { ...draftOf(fields, input), policy: draft.policy };
            const isChosen = fields.every(({ path }) => example[path] === draft[path]);
            return (
              <button
                key={name}
                class="chip"
                aria-current={isChosen || undefined}
                onClick={() => judge(example)}
              >
                {name}
              </button>
            );
          })}
          {own && (
            <button
              class="chip"
              aria-current={own === draft || undefined}
              onClick={() => setWork((now) => ({ ...now, draft: own }))}
            >
              Your draft
            </button>
          )}
        </div>
        <Form onSubmit={() => judge(draft)}>
          <div class="fields">
            {fields
              .filter((field) => isShown(field, draft))
              .map((field) => (
                <Input
                  key={field.path}
                  field={field}
                  value={draft[field.path] ?? ""}
                  onChange={edit(field.path)}
                />
              ))}
          </div>
          <Problem error={error} />
          <div class="row ends">
            <Select
              label="Policy"
              value={draft.policy}
              choices={about.key.policy ? [about.key.policy] : about.policies}
              onChange={edit("policy")}
            />
            <button class="primary" aria-keyshortcuts="Control+Enter" title="Ctrl+Enter">
              Evaluate
            </button>
          </div>
        </Form>
      </section>
      <div ref={answer} class="stack answer" aria-busy={isBusy}>
        {result && result.draft !== draft && (
          <p class="notice warn">The input has changed since this verdict.</p>
        )}
        {result ? (
          <Result {...result} about={about} />
        ) : (
          <Empty title={isBusy ? "Judging…" : "No verdict yet"}>
            <p>Pick an example, or write your own and press Evaluate.</p>
          </Empty>
        )}
      </div>
    </div>
  );
}

function Input({
  field: { label, kind },
  value,
  onChange,
}: {
  field: Field;
  value: string;
  onChange: (typed: string) => void;
}): VNode {
  if (typeof kind !== "string")
    return <Select label={label} value={value} choices={kind} onChange={onChange} />;
  const common = {
    value,
    spellcheck: false,
    "aria-label": label,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => onChange(currentTarget.value),
  };
  return (
    <label class="field wide">
      {label}
      {kind === "line" || kind === "list" ? <input {...common} /> : <textarea {...common} class={kind} />}
    </label>
  );
}
