import { isDeepStrictEqual } from "node:util";
import { type Json, objectOf } from "../../surface/index.js";
import { ErrorCode } from "./messages.js";
import { upstreamFailed } from "./requester.js";

const MAX_PAGES = 1000;
export const MAX_LISTED = 20_000;

function nameOf(item: unknown): unknown {
  const { uri, uriTemplate, name } = objectOf(item);
  return uri ?? uriTemplate ?? name;
}

/** The pages of one listing so far. */
export class Pages {
  items: readonly unknown[] = [];
  /** What to ask for next. Undefined once the listing is complete. */
  cursor: string | undefined;
  readonly #cursors = new Set<string>();
  /** The first item of each name. */
  readonly #named = new Map<unknown, unknown>();

  /**
   * Takes in a page, and gives the items that count. Some servers always send a cursor, often "", and answer it
   * with the first page again. So a page that has nothing new and a cursor that was already given ends the
   * listing. A repeated cursor alone does not, as a server may keep the position itself.
   */
  add(items: readonly unknown[], nextCursor: unknown): readonly unknown[] {
    const next = typeof nextCursor === "string" ? nextCursor : undefined;
    const hasNothingNew = items.every((item) => this.#named.has(nameOf(item)));
    if (hasNothingNew && next !== undefined && this.#cursors.has(next)) {
      this.cursor = undefined;
      return [];
    }
    this.cursor = next;
    if (next !== undefined) this.#cursors.add(next);
    const fresh = items.filter((item) => !isDeepStrictEqual(item, this.#named.get(nameOf(item))));
    for (const item of fresh) if (!this.#named.has(nameOf(item))) this.#named.set(nameOf(item), item);
    this.items = this.items.concat(fresh);
    return fresh;
  }
}

/** Every page of `tools/list`. `ask` gives one page's result. */
export async function allTools(ask: (params: Json) => Promise<Json>): Promise<readonly unknown[]> {
  const pages = new Pages();
  for (let count = 0; count < MAX_PAGES && pages.items.length <= MAX_LISTED; count++) {
    const { cursor } = pages;
    const { tools, nextCursor } = await ask(cursor === undefined ? {} : { cursor });
    if (!Array.isArray(tools))
      throw upstreamFailed("the server's answer to tools/list holds no list of tools");
    pages.add(tools, nextCursor);
    if (pages.cursor === undefined && pages.items.length <= MAX_LISTED) return pages.items;
  }
  throw upstreamFailed(
    `the server's list of tools does not end within ${MAX_PAGES} pages and ${MAX_LISTED} tools`,
  );
}

/** A server that writes "" for "no more pages" may well refuse it as a cursor, which is then no failure. */
export function refusesEmptyCursor(params: Json, error: Json | undefined): boolean {
  return params.cursor === "" && error !== undefined && error.code !== ErrorCode.upstream;
}
