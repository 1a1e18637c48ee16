import { type Json, objectOf } from "../../surface/index.js";
import type { Gate } from "../gate/index.js";
import type { Kind } from "../pins/pin.js";
import { type Message, META, metaOf, type Request } from "../wire/messages.js";
import { allTools, MAX_LISTED, Pages, refusesEmptyCursor } from "../wire/pages.js";
import { upstreamFailed } from "../wire/requester.js";

/** Each listing's kind of item, and the field of its result that holds them. */
export const LISTINGS = new Map<string, readonly [Kind, string]>([
  ["tools/list", ["tool", "tools"]],
  ["prompts/list", ["prompt", "prompts"]],
  ["resources/list", ["resource", "resources"]],
  ["resources/templates/list", ["template", "resourceTemplates"]],
]);

const MAX_RELISTINGS = 5;

interface Listing {
  readonly pages: Pages;
  /** How many changes the server had announced when the first page was asked for. */
  readonly changes: number;
}

/** The server's own error for our listing, which is also its answer to the call that needed it. */
export class ListingRefused extends Error {
  constructor(readonly response: Message) {
    super("the server refused to list its tools");
  }
}

/** Filters the client's listings, and lists the tools itself when a call would rest on a check that is out of date. */
export class Listings {
  /** Counts the server's announcements. A listing vouches only for the count at which it began. */
  #changes = 0;
  #checked: { readonly changes: number; readonly at: number } | undefined;
  #checking: Promise<void> | undefined;
  /** The listings that the client is part of the way through. */
  readonly #unfinished = new Map<Kind, Listing>();
  readonly #changesAtRequest = new WeakMap<Request, number>();
  #withheld: string | undefined;

  constructor(
    private readonly gate: Gate,
    private readonly maxAgeMs: number,
    private readonly ask: (method: string, params: Json) => Promise<Message>,
    private readonly report: (text: string) => void,
  ) {}

  noteChange(): void {
    this.#changes++;
  }

  noteRequest(request: Request): void {
    this.#changesAtRequest.set(request, this.#changes);
  }

  /** Whether the client would now be shown other tools than it was, as after an approval. It is true once. */
  takeChange(): boolean {
    const before = this.#withheld;
    if (before !== undefined) this.#withheld = this.gate.withheld();
    return before !== this.#withheld;
  }

  async filter(request: Request, result: Json): Promise<Json> {
    const [kind, field] = LISTINGS.get(request.method)!;
    const items = result[field];
    if (!Array.isArray(items)) throw upstreamFailed(`the server's answer to ${request.method} holds no list`);
    if (items.length > MAX_LISTED)
      throw upstreamFailed(`the server lists more than ${MAX_LISTED} items at once`);
    const listing = this.#listingOf(kind, request);
    const earlier = listing?.pages.items ?? [];
    const page = listing?.pages.add(items, result.nextCursor) ?? items;
    const isLast = listing !== undefined && listing.pages.cursor === undefined;
    const isTooLong = earlier.length + page.length > MAX_LISTED;
    if (listing && !isLast && !isTooLong) this.#unfinished.set(kind, listing);
    else this.#unfinished.delete(kind);
    if (isTooLong && kind === "tool") throw upstreamFailed(`the server lists more than ${MAX_LISTED} tools`);

    const shown = await this.gate.list(kind, page, { earlier, isLast });
    if (shown.length < page.length)
      this.report(
        `left ${page.length - shown.length} of ${page.length} items out of ${request.method}: they are held ` +
          "(see `bartizan tools list`), or have no name, a repeated name or too deep a definition",
      );
    if (kind === "tool") {
      if (isLast) this.#checked = { changes: listing.changes, at: performance.now() };
      this.#withheld = this.gate.withheld();
    }
    const isEndless = isLast && typeof result.nextCursor === "string";
    return { ...result, [field]: shown, ...(isEndless && { nextCursor: undefined }) };
  }

  /** The listing that a request starts or continues. Pages that do not follow one another make none. */
  #listingOf(kind: Kind, request: Request): Listing | undefined {
    const cursor = request.params?.cursor;
    if (typeof cursor !== "string")
      return { pages: new Pages(), changes: this.#changesAtRequest.get(request) ?? -1 };
    const listing = this.#unfinished.get(kind);
    return listing?.pages.cursor === cursor ? listing : undefined;
  }

  /** Resolves when the pins have been checked recently enough for this call. */
  async beforeCall(call: Request, tool: string): Promise<void> {
    const isRecent = performance.now() - (this.#checked?.at ?? -Infinity) < this.maxAgeMs;
    if (isRecent && this.#checked?.changes === this.#changes && this.gate.isListed(tool)) return;
    for (let attempt = 0; attempt < MAX_RELISTINGS; attempt++) {
      await (this.#checking ??= this.#check(call).finally(() => (this.#checking = undefined)));
      if (this.#checked?.changes === this.#changes) return;
    }
    throw upstreamFailed("the server keeps changing its tools while they are checked");
  }

  async #check(call: Request): Promise<void> {
    const changes = this.#changes;
    // The listing goes in the client's own name, since a list may vary with that.
    const identity = Object.entries(metaOf(call)).filter(([key]) =>
      Object.values<string>(META).includes(key),
    );
    const common = identity.length > 0 ? { _meta: Object.fromEntries(identity) } : {};
    const tools = await allTools(async (params) => {
      const response = await this.ask("tools/list", { ...params, ...common });
      if (refusesEmptyCursor(params, response.error)) return { tools: [] };
      if (response.error) throw new ListingRefused(response);
      return objectOf(response.result);
    });
    await this.gate.list("tool", tools);
    this.#checked = { changes, at: performance.now() };
  }
}
