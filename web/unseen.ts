/** What draws nothing or reorders its neighbours. Line ends, tabs and an emoji's own selector are ordinary. */
const UNSEEN =
  /((?:(?![\t\n]|\r\n|(?<=\p{Extended_Pictographic})\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800])+)/u;
const TAGS = /^[\u{e0020}-\u{e007e}]+$/u;
const MAX_NAMED = 4;
const MAX_LISTED = 64;

function nameOf(character: string): string {
  return `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** A run of unseen characters in plain ASCII: what tag characters spell, or code points, or their number. */
function labelOf(run: string): string {
  const characters = Array.from(run);
  if (TAGS.test(run))
    return `tags: ${characters.map((tag) => String.fromCharCode(tag.codePointAt(0)! - 0xe0000)).join("")}`;
  return characters.length > MAX_NAMED
    ? `${characters.length} invisible characters`
    : characters.map(nameOf).join(" ");
}

/** How to draw a run of unseen characters. */
export interface Marker {
  readonly label: string;
  readonly className: string;
  readonly title: string;
}

/** A text in pieces, with a marker in the place of each run of unseen characters. */
export function piecesOf(text: string): (string | Marker)[] {
  return text.split(UNSEEN).map((part, at) =>
    at % 2 === 0
      ? part
      : {
          label: labelOf(part),
          className: TAGS.test(part) ? "unseen spelled" : "unseen",
          title: Array.from(part.slice(0, 2 * MAX_LISTED), nameOf)
            .slice(0, MAX_LISTED)
            .join(" "),
        },
  );
}
