import { LRUCache } from "lru-cache";

/** A server decides how often it causes a line, so each is logged the 1st, 10th, 100th… time, with its count. */
export function withoutFloods(report: (text: string) => void): (text: string) => void {
  const counts = new LRUCache<string, number>({ max: 256 });
  return (text) => {
    const count = (counts.get(text) ?? 0) + 1;
    counts.set(text, count);
    if (count === 1) report(text);
    else if (Number.isInteger(Math.log10(count))) report(`${text} (${count} times so far)`);
  };
}
