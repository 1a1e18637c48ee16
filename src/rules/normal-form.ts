import { asWritten, type Edit, type Reading, rewrite } from "../text/index.js";

const NON_ASCII = /[^\0-\x7f]/;
const INVISIBLE = /[\u180e\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

/** The look-alikes that rule authors count on being folded, under the Latin letters that they become. */
const LOOK_ALIKES = "аеорсхуіѕјһԁԛɡнкмтв" + "АВЕКМНОРСТХУІЈЅ" + "οραενκ" + "ΑΒΕΖΗΙΚΜΝΟΡΤΧΥ" + "ıǀո";
const LATIN_FORMS = "aeopcxyisjhdqghkmtb" + "ABEKMHOPCTXYIJS" + "opaevk" + "ABEZHIKMNOPTXY" + "iln";
// V8 tests so long a class out of line, so a range that holds all of it is tried first.
const LOOK_ALIKE = new RegExp(`(?=[\\u0100-\\u05ff])[${LOOK_ALIKES}]`, "g");

/** Spaces, punctuation and signs that normalise to plainer ones. No rule looks for them as written. */
const COSMETIC = /[\xa0²³´¹¼-¾\u2000-\u200a‑…\u202f™\u3000！（），：；？]/g;

/** Whether the normal form says all that the text as written does. */
export function differsOnlyCosmetically(text: string): boolean {
  const rest = text.replace(COSMETIC, "");
  return rest.length < text.length && normalise(rest) === rest;
}

function normalise(text: string): string {
  return text
    .normalize("NFKC")
    .replace(INVISIBLE, "")
    .replace(LOOK_ALIKE, (letter) => LATIN_FORMS[LOOK_ALIKES.indexOf(letter)]!);
}

/** The text as the rule format's reference engine normalises it, if that differs from the text as written. */
export function normalForm(text: string): Reading | undefined {
  const normal = NON_ASCII.test(text) ? normalise(text) : text;
  if (normal === text) return undefined;
  let mapped: Reading | undefined;
  return {
    text: normal,
    via: [],
    locate: (span) => (mapped ??= rewrite(asWritten(text), editsOf(text), [])).locate(span),
  };
}

/** Nothing composes with a following ASCII character, so each stretch between them normalises on its own. */
function* editsOf(text: string): Generator<Edit> {
  const normals = new Map<string, string>();
  for (const { index, 0: stretch } of text.matchAll(/[\0-\x7f]?[^\0-\x7f]+/g)) {
    const normal = normals.get(stretch) ?? normalise(stretch);
    normals.set(stretch, normal);
    if (normal === stretch) continue;
    const kept = normal[0] === stretch[0] ? 1 : 0;
    yield { start: index + kept, end: index + stretch.length, text: normal.slice(kept) };
  }
}
