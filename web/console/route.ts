import { useEffect, useState } from "preact/hooks";
import { type Query, searchOf } from "./api.js";
import type { About } from "./types.js";

/** It lives in the address's fragment, as `#/page?name=value`, so that a view can be bookmarked. */
export interface Route {
  readonly page: string;
  readonly query: Readonly<Partial<Record<string, string>>>;
}

export interface PageProps {
  readonly about: About;
  readonly query: Route["query"];
}

export function currentRoute(): Route {
  const [, page = "", search] = /^#\/(\w*)\??(.*)/s.exec(location.hash) ?? [];
  return { page, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function linkTo(page: string, query: Query = {}): string {
  return `#/${page}${searchOf(query)}`;
}

/** Changes some of this page's query, without a step in the history. */
export function refine(changes: Query): void {
  const { page, query } = currentRoute();
  location.replace(linkTo(page, { ...query, ...changes }));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
