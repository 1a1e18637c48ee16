import { type ComponentChildren, Fragment, options, type VNode } from "preact";
import { piecesOf } from "../unseen.js";

/** For where no element can go, such as an attribute. */
function spelled(text: string): string {
  return piecesOf(text)
    .map((piece) => (typeof piece === "string" ? piece : `[${piece.label}]`))
    .join("");
}

function revealed(children: ComponentChildren): ComponentChildren {
  if (Array.isArray(children)) return children.map(revealed);
  const pieces = typeof children === "string" ? piecesOf(children) : [];
  if (pieces.length < 2) return children;
  return pieces.map((piece) =>
    typeof piece === "string" ? (
      piece
    ) : (
      <span class={piece.className} title={piece.title}>
        {piece.label}
      </span>
    ),
  );
}

/** From now on every string in every element shows its invisible characters, so that no page can forget to. */
export function revealEverywhere(): void {
  options.vnode = ({ type, props }: VNode) => {
    if (typeof type !== "string" && type !== Fragment) return;
    const own = props as Record<string, unknown> & { children?: ComponentChildren };
    for (const name of ["title", "aria-label", ...(type === "option" ? ["children"] : [])]) {
      if (typeof own[name] === "string") own[name] = spelled(own[name]);
    }
    if (own.children !== undefined) own.children = revealed(own.children);
  };
}
