import type { ComponentChildren, VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Outcome } from "./api.js";
import { percentOf } from "./format.js";
import { currentRoute, refine, useRoute } from "./route.js";

interface Parent {
  readonly children?: ComponentChildren;
}

const TONES = Object.entries({
  good: "allow approved approval pass verified active",
  warn: "review held warned new suspect partial medium moderate",
  bad: "block blocked cut withheld denied deny quarantined quarantine rejected rejection fail broken high critical",
}).flatMap(([tone, words]) => words.split(" ").map((word) => [word, tone] as const));
const toneOf = new Map(TONES);

/** A decision, status or severity, in the colour that it has everywhere. */
export function Badge({ word, children }: Parent & { word: string }): VNode {
  return <span class={`badge ${toneOf.get(word.toLowerCase()) ?? ""}`}>{children ?? word}</span>;
}

/** For when the control that had the focus is about to go. */
export function focusHeading(): void {
  document.querySelector("h1")?.focus();
}

/** It takes the focus when it appears, so that a keyboard or a screen reader starts at the new page. */
export function Header({
  title,
  lead,
  children,
}: Parent & { title: string; lead: ComponentChildren }): VNode {
  useEffect(() => {
    scrollTo(0, 0);
    focusHeading();
  }, []);
  return (
    <header class="page-head">
      <div>
        <h1 tabIndex={-1}>{title}</h1>
        <p class="faint">{lead}</p>
      </div>
      <div class="row">{children}</div>
    </header>
  );
}

export function Problem({ error }: { error: string | undefined }): VNode | null {
  return error === undefined ? null : (
    <p class="notice bad problem" role="alert">
      {error}
    </p>
  );
}

export function Empty({ title, children }: Parent & { title: string }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loaded<T>({
  from,
  waiting = "Loading…",
  children,
}: {
  from: Outcome<T>;
  waiting?: string;
  children: (value: T) => ComponentChildren;
}): VNode {
  return (
    <div class="stack" aria-busy={from.isBusy}>
      <Problem error={from.error} />
      {from.value !== undefined
        ? children(from.value)
        : from.isBusy && (
            <p class="empty" role="status">
              {waiting}
            </p>
          )}
    </div>
  );
}

export function Select({
  label,
  value = "",
  choices,
  any,
  onChange,
}: {
  label: string;
  value?: string;
  choices: readonly string[];
  /** What the empty choice is called, if there is one. */ any?: string;
  onChange: (value: string) => void;
}): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {any !== undefined && <option value="">{any}</option>}
        {[...new Set([...choices, value])].filter(Boolean).map((choice) => (
          <option key={choice} value={choice}>
            {choice}
          </option>
        ))}
      </select>
    </div>
  );
}

/** A box for one value of the page's address, which it follows. A live one changes the address at each key. */
export function SearchBox({
  label,
  name,
  placeholder,
  isLive,
}: {
  label: string;
  name: string;
  placeholder?: string;
  isLive?: boolean;
}): VNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    // The address itself, as the rendered route lags behind the typing and would undo it.
    const value = currentRoute().query[name] ?? "";
    if (input.current!.value !== value) input.current!.value = value;
  }, [useRoute()]);
  const search = (): void => refine({ [name]: input.current!.value, skip: undefined });
  return (
    <label class={isLive ? "field double" : "field"}>
      {label}
      <input
        ref={input}
        type="search"
        placeholder={placeholder}
        onInput={isLive ? search : undefined}
        onChange={search}
      />
    </label>
  );
}

/** The parts of a page, each with an address. */
export function Tabs({
  label,
  current,
  tabs,
}: {
  label: string;
  current: string;
  tabs: readonly (readonly [name: string, href: string])[];
}): VNode {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(([name, href]) => (
        <a key={name} href={href} aria-current={name === current ? "page" : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

/** `cellsOf` gives a row's cells by the names of their columns. On a narrow screen each row is a block. */
export function Table<Row>({
  label,
  rows,
  cellsOf,
}: {
  label: string;
  rows: readonly Row[];
  cellsOf: (row: Row) => Readonly<Record<string, ComponentChildren>>;
}): VNode {
  const cells = rows.map((row) => Object.entries(cellsOf(row)));
  return (
    <div class="card flush listing" tabIndex={0} role="region" aria-label={label}>
      <table>
        <thead>
          <tr>
            {cells[0]?.map(([name]) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {cells.map((row) => (
            <tr>
              {row.map(([name, cell]) => (
                <td data-label={name}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A row that opens. What is inside is built only then. */
export function Disclosure({
  summary,
  columns = "",
  children,
}: {
  summary: ComponentChildren;
  columns?: string;
  children: () => ComponentChildren;
}): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="opens" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class={columns}>{summary}</summary>
      {isOpen && <div class="inside stack">{children()}</div>}
    </details>
  );
}

export function Facts({ facts }: { facts: Readonly<Record<string, ComponentChildren>> }): VNode {
  const given = Object.entries(facts).filter(([, value]) => value);
  return <dl class="facts">{given.flatMap(([name, value]) => [<dt>{name}</dt>, <dd>{value}</dd>])}</dl>;
}

export function Meter({ share, tone = "", children }: Parent & { share: number; tone?: string }): VNode {
  return (
    <span class={`meter ${tone}`} aria-hidden="true">
      <span style={{ width: percentOf(share) }} />
      {children}
    </span>
  );
}

/** It is open for as long as it is rendered. The browser holds the focus inside, and Escape closes it. */
export function Dialog({ title, onClose, children }: Parent & { title: string; onClose: () => void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => opener?.focus();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

export function Form({
  onSubmit,
  children,
}: Parent & { onSubmit: (fields: Partial<Record<string, string>>) => void }): VNode {
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
      }}
    >
      {children}
    </form>
  );
}
