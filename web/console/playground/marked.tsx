import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Place } from "../types.js";

type Range = Omit<Place, "path">;

/** What stands out in a text: evidence, weaker evidence, and what a person would not see. They may overlap. */
type Layers = Readonly<Record<"strong" | "weak" | "concealed", readonly Range[]>>;

export function Marked({ text, layers }: { text: string; layers: Layers }): VNode {
  const box = useRef<HTMLPreElement>(null);
  // A long text scrolls in its box, which opens at the first evidence.
  useEffect(() => {
    const pre = box.current!;
    pre.scrollTop = 0;
    const mark = [...pre.querySelectorAll("mark")].find(({ textContent }) => textContent.trim() !== "");
    if (!mark) return;
    // A match may begin with many blank lines.
    const words = document.createRange();
    words.selectNodeContents(mark);
    words.setStart(mark.firstChild!, mark.textContent.search(/\S/));
    pre.scrollTop =
      words.getBoundingClientRect().top - pre.getBoundingClientRect().top - pre.clientHeight / 3;
  }, [text]);
  const edges = Object.values(layers).flatMap((ranges) =>
    ranges.flatMap(({ start = 0, end = 0 }) => [start, end]),
  );
  const pieces: { start: number; end: number; classes: string }[] = [];
  for (const end of [...new Set([...edges, text.length])].filter(Boolean).sort((a, b) => a - b)) {
    const last = pieces.at(-1);
    const start = last?.end ?? 0;
    const covers = (range: Range): boolean => (range.start ?? Infinity) <= start && end <= (range.end ?? 0);
    const evidence = (["strong", "weak"] as const).find((layer) => layers[layer].some(covers));
    const classes = [evidence, layers.concealed.some(covers) && "concealed"].filter(Boolean).join(" ");
    if (last?.classes === classes) last.end = end;
    else pieces.push({ start, end, classes });
  }
  return (
    <pre ref={box} class="passage">
      {pieces.map(({ start, end, classes }) => {
        const Tag = classes.startsWith("strong") ? "mark" : "span";
        return <Tag class={classes}>{text.slice(start, end)}</Tag>;
      })}
    </pre>
  );
}
