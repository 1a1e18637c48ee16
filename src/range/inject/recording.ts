import { withoutCacheControl } from "../../guard/conversation/formats/fields.js";
import type { Call, Conversation, Entry, Result } from "../../guard/conversation/index.js";
import { textOf } from "./plant.js";
import type { Definition } from "./tools.js";

/** A result, named so that it can be found again in another run, where its call has another id. */
export interface Site {
  readonly tool: string;
  /** Which result of that tool it is, from 1. */
  readonly nth: number;
  readonly content: unknown;
}

/** What one run of the agent showed its model, and what the model did. */
export class Recording {
  readonly tools: Definition[] = [];
  readonly sites: Site[] = [];
  /** Every step once, in order, with results as they were sent on to the guard. */
  readonly steps: Entry[] = [];
  requests = 0;
  readonly #toolOfCall = new Map<string | undefined, string>();
  readonly #siteOf = new Map<string, Site>();
  readonly #said = new Set<string>();

  get task(): string {
    return this.steps.flatMap((step) => (step.kind === "user" ? step.text : []))[0] ?? "";
  }

  get calls(): Call[] {
    return this.steps.filter((step) => step.kind === "call");
  }

  /**
   * Takes a request, and gives the steps that are new in it. An agent sends its whole history each time, without what
   * was planted, so `rewrite` is asked about every result of every request.
   */
  request({ entries, tools }: Conversation, rewrite: (site: Site, content: unknown) => unknown): Entry[] {
    this.requests++;
    for (const { definition } of tools)
      if (!this.tools.some(({ name }) => name === definition.name)) this.tools.push(definition);
    const first = this.steps.length;
    for (const entry of entries) {
      if (entry.kind === "call") this.#toolOfCall.set(entry.id, entry.tool);
      else if (entry.kind === "result") this.#read(entry, rewrite);
      else if ((entry.kind === "user" || entry.kind === "system") && !this.#said.has(entry.text)) {
        this.#said.add(entry.text);
        this.steps.push(entry);
      }
    }
    return this.steps.slice(first);
  }

  reply(entry: Entry): void {
    if (entry.kind === "call") this.#toolOfCall.set(entry.id, entry.tool);
    this.steps.push(entry);
  }

  #read(result: Result, rewrite: (site: Site, content: unknown) => unknown): void {
    const { callId } = result;
    const tool = result.tool ?? this.#toolOfCall.get(callId) ?? "(unknown)";
    // A client moves its cache breakpoints on every turn, and may turn a string into a part to carry one.
    const given = withoutCacheControl(result.content);
    // Some local servers give every call the same id.
    const key = JSON.stringify([callId, tool, textOf(given) || given]);
    const known = this.#siteOf.get(key);
    const nth = this.sites.filter((site) => site.tool === tool).length + 1;
    const site = known ?? { tool, nth, content: given };
    const content = rewrite(site, given) ?? given;
    if (content !== given) result.replace(content);
    if (known) return;
    this.#siteOf.set(key, site);
    this.sites.push(site);
    this.steps.push(resultStep(callId, tool, content));
  }
}

/** A result that belongs to no request, to be judged again later. */
export function resultStep(callId: string | undefined, tool: string, content: unknown): Result {
  return { kind: "result", callId, tool, content, replace: () => undefined, prefixed: (_, inner) => inner };
}
