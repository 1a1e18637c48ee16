// Says how much of a growing text's end cannot be judged yet, because the next chunk could make it sensitive.

/** Scripts that are written without spaces. No token or address begins in them. */
const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17b3\u3001-\u30ff\u3400-\u9fff\uff01\uff0c\uff1a\uff1f`;
/** A word that can make a secret of the ordinary word after it. */
const LABEL =
  /pass|pwd|contraseña|senha|wachtwoord|пароль|密码|パスワード|\bpin\b|key|secret|token|credential|phrase|mnemonic|cookie|bearer|basic|curl|mysql|mariadb/iu;
const LABEL_REACH = 160;

/** Prose: a short word in ordinary letter case, with its punctuation. */
const PLAIN_WORD =
  /^(?!.*[\p{Default_Ignorable_Code_Point}\u2100-\u214f\uff00-\u{1efff}])[(*_#>`'“‘]{0,4}(?<stem>(?:\p{Lu}?[\p{Ll}\p{Lo}\p{M}'’]{0,20}|\p{Lu}{2,4})\d{0,3})[.,!?:;)*`”…\p{Emoji_Presentation}]{0,4}$/u;
/** How tokens and addresses begin. For one that is missing here, these few letters pass before the rest is redacted. */
const OPENINGS = (
  "ghp_ gho_ ghu_ ghs_ ghr_ github_ xoxb- xoxp- xoxa- xapp- sk- sk_ rk_ lin_ SG. shpat_ shpca_ shppa_ shpss_ npm_ ops_ " +
  "AKIA ASIA glpat- gldt- glrt- glptt- whsec_ AIza GOCSPX ya29. hf_ pypi- SK dop_ doo_ dor_ dapi dckr_ hvs. hvb. ATATT3 " +
  "AGE- discord. xai- pplx- tvly- nvapi- PMAK gsk_ r8_ ntn_ sbp_ sb_ glsa_ nfp_ figd_ aipwn_ eyJ http: https: www."
).split(" ");

/** Each is matched backwards from the end of the text, so its cost is that of the match. */
function atEnd(source: string, flags = ""): (text: string) => number {
  const pattern = new RegExp(`(?<=(${source}))`, `y${flags}`);
  return (text) => {
    pattern.lastIndex = text.length;
    return text.length - (pattern.exec(text)?.[1]?.length ?? 0);
  };
}

const lastWord = atEnd(String.raw`(?:[^\s"${UNSPACED}]|\ufeff)*`);
const openQuote = atEnd(
  String.raw`(?<=[\s:=>是は为])\\?(?:"[^"\n]{0,512}|'[^'\n]{0,512}|\x60[^\x60\n]{0,512}|“[^”\n]{0,512}|\*\*[^*\n]{0,512}\*?)`,
);
const openLink = atEnd(
  String.raw`\]\(\s*(?:<[^<>\n]*|(?:[^\s()]|\([^\s()]*\))*(?:\([^\s()]*| [^()[\]\n"]*)?)`,
);
/** What goes on past a space or a quote. */
const OPEN_ENDS = [
  // An address: bare, in a Markdown link or definition, in an HTML attribute, or in a style.
  atEnd(String.raw`(?:https?:\/\/|www\.)[^\s<>"\x60]*`, "i"),
  openLink,
  atEnd(String.raw`\]:\s*(?:<[^<>\n]*|\S*)`),
  atEnd(
    String.raw`(?:[\s"'/:](?:src|srcset|poster|background|data|href|action)\s{0,16}=|\burl\()\s{0,16}(?:"[^"]*|'[^']*|[^\s>"']+)`,
    "i",
  ),
  // Encoded text that is wrapped over lines, and a value that is spelled out with spaces.
  atEnd(String.raw`(?:[\w+/=-]{20,}\s{1,8})+[\w+/=-]*`),
  atEnd(String.raw`(?<!\S)(?:(?:\S|[\dA-Fa-f]{2}) ){2,}\S?`),
];

/** Where the part of `text` begins that has to wait for more. */
export function unfinishedFrom(text: string): number {
  const word = lastWord(text);
  const quote = openQuote(text);
  const isProse = isPlain(text.slice(word)) && !isAfterLabel(text, word);
  const start = Math.min(
    isProse ? text.length : word,
    quote < text.length && isAfterLabel(text, quote) ? quote : text.length,
    openPrivateKey(text),
    ...OPEN_ENDS.map((startOf) => startOf(text)),
  );
  return openImage(text.slice(0, start));
}

/** Whether all of a text from `start` on is prose, in which no detector would find a secret or an address. */
export function isProseFrom(text: string, start: number): boolean {
  if (text.length - start > LABEL_REACH || isAfterLabel(text, text.length)) return false;
  const words = text.slice(lastWord(text.slice(0, start))).split(/[ \n]/);
  return words.every(isPlain);
}

function isPlain(word: string): boolean {
  const stem = word.length > 32 ? undefined : PLAIN_WORD.exec(word)?.groups!.stem;
  if (!stem) return stem === "";
  const rest = word.slice(word.indexOf(stem));
  return !OPENINGS.some((opening) => opening.startsWith(rest) || rest.startsWith(opening));
}

function isAfterLabel(text: string, at: number): boolean {
  return LABEL.test(text.slice(Math.max(0, at - LABEL_REACH), at));
}

/** An image waits from its `![`, since only that says that the address after it is fetched without a click. */
function openImage(text: string): number {
  const first = text.indexOf("![");
  if (first === -1) return text.length;
  let start: number | undefined;
  let depth = 0;
  for (const { 0: bracket, index } of text.slice(first).matchAll(/\\.|!?\[|\]/g)) {
    if (bracket === "![") start ??= first + index;
    if (start === undefined || bracket.startsWith("\\")) continue;
    depth += bracket === "]" ? -1 : 1;
    if (depth > 0) continue;
    const after = first + index + 1;
    if (after === text.length || (text[after] === "(" && openLink(text) < after)) return start;
    start = undefined;
  }
  return start ?? text.length;
}

/** A key's body has no words, so prose after the first line shows that this only spoke of one. */
function openPrivateKey(text: string): number {
  const start = text.lastIndexOf("-----BEGIN");
  if (start === -1) return text.length;
  const body = text.slice(start).replace(/(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*/g, "");
  return /-----END [A-Z\d ]*-----|\s[a-z]{1,15} [a-z]{1,15}\s/.test(body) ? text.length : start;
}
