import { useEffect, useState } from "preact/hooks";

export type Query = Readonly<Record<string, string | number | undefined>>;

/** The service's answer to a request that it did not carry out. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status = 0,
  ) {
    super(message);
  }
}

/** Dispatches `signed-out` when the cookie no longer opens anything, and `forget` when the person signs out. */
export const session = new EventTarget();

export function searchOf(query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === "" ? [] : [[name, String(value)]],
  );
  return given.length === 0 ? "" : `?${new URLSearchParams(given).toString()}`;
}

export async function request<T>(path: string, init: RequestInit = {}): Promise<T> {
  const response = await fetch(path, init).catch(() => {
    throw new Refusal("the service does not answer; is bartizan serve still running?");
  });
  if (response.ok) return (await response.json()) as T;
  if (response.status === 401) session.dispatchEvent(new Event("signed-out"));
  const { error } = (await response.json().catch(() => ({}))) as { error?: string };
  throw new Refusal(error ?? `the service answered with status ${response.status}`, response.status);
}

/** A string is sent as it is. */
export function post<T>(path: string, body: object | string = {}, headers = {}): Promise<T> {
  const json = typeof body === "string" ? body : JSON.stringify(body);
  return request(path, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: json,
  });
}

export interface Outcome<T> {
  readonly value?: T;
  readonly error?: string;
  readonly isBusy: boolean;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Loads again whenever `inputs` change. The last value stays meanwhile, and a late answer is dropped. */
export function useLoad<T>(
  load: (signal: AbortSignal) => Promise<T>,
  inputs: readonly unknown[],
): Outcome<T> {
  const [outcome, setOutcome] = useState<Outcome<T>>({ isBusy: true });
  useEffect(() => {
    const controller = new AbortController();
    const settle = (result: Omit<Outcome<T>, "isBusy">): void => {
      if (!controller.signal.aborted) setOutcome({ ...result, isBusy: false });
    };
    setOutcome(({ value }) => ({ value, isBusy: true }));
    load(controller.signal).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error: messageOf(error) }),
    );
    return () => controller.abort();
  }, inputs);
  return outcome;
}

/** A change of `revision` asks again. */
export function useGet<T>(path: string, query: Query = {}, revision = 0): Outcome<T> {
  const url = path + searchOf(query);
  return useLoad((signal) => request<T>(url, { signal }), [url, revision]);
}

const POLL_MS = 30_000;

/**
 * For data that other processes change. `revision` moves on when the person comes back to the tab, follows a link
 * or calls `refresh`, and `tick` also moves on by itself while the tab is in view.
 */
export function useRevision(): { revision: number; tick: number; refresh: () => void } {
  const [{ revision, tick }, setCounts] = useState({ revision: 0, tick: 0 });
  const advance = (by: number): void =>
    setCounts((now) => ({ revision: now.revision + by, tick: now.tick + 1 }));
  const refresh = (): void => advance(1);
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    addEventListener("focus", () => advance(0), { signal });
    addEventListener("hashchange", refresh, { signal });
    document.addEventListener("visibilitychange", () => document.hidden || refresh(), { signal });
    // A link to the page that is open changes no address.
    addEventListener(
      "click",
      ({ target }) => (target as Element).closest("a")?.href === location.href && refresh(),
      { signal },
    );
    const timer = setInterval(() => document.hidden || advance(0), POLL_MS);
    return () => {
      controller.abort();
      clearInterval(timer);
    };
  }, []);
  return { revision, tick, refresh };
}

/** For what a person sets off. While one piece of work is under way, another is ignored. */
export function useAction(): Omit<Outcome<never>, "value"> & {
  readonly run: (work: () => Promise<void>) => void;
} {
  const [state, setState] = useState<Outcome<never>>({ isBusy: false });
  function run(work: () => Promise<void>): void {
    if (state.isBusy) return;
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      (error: unknown) => setState({ isBusy: false, error: messageOf(error) }),
    );
  }
  return { ...state, run };
}
