import { KEY_LABEL, PASSWORD_LABEL } from "../../lexicon/secret-words.js";
import { leadOf, type Sensitive } from "./match.js";
import { isPlaceholder } from "./placeholders.js";

const ASSIGNS = String.raw`(?:\\?["'\x60]|\*\*)?[ \t]{0,8}(?::=|=>|[:=：](?![:=]))(?:\*\*(?= ))?[ \t]{0,8}(?:(?<=: {0,2})\r?\n {0,8})?|>(?=[^\s<>]{1,512}<\/)| {1,16}\| {1,16}`;
const SAYS = String.raw`(?: (?:for|of|to|on)(?: [\w.@'-]{1,40}){1,5}?)?(?: (?:is|was|ist|es|est|é)(?: now| still| set to)?:?| (?:has been |was )?(?:re)?(?:set|changed) to|:)\s{1,4}|'s |[是は为] ?`;
/** A label and whatever joins it to its value: `=`, `:`, "is", or a mere space, as after `--password`. */
const LABEL = new RegExp(
  `(?:(?<password>${PASSWORD_LABEL})|${KEY_LABEL})(?:(?<assigns>${ASSIGNS})|(?<says>${SAYS})| )`,
  "gi",
);

const QUOTED = /(\\?["'`]|\*\*|“)((?:(?!\1)[^\n”]){1,512})(?:\1|”)/y;
/** Runs to the next space, or to the next field of a query or a connection string. */
const BARE = /(?:[^\s"'`<>&;,\\，。]|[&;,](?![\w -]{1,30}[=:]|[\s"']|$))+/y;
const CLOSING_PUNCTUATION = ".,:;?)]}";

/** Tokens that page, count or deduplicate, and grant nothing. */
const HARMLESS_OWNER =
  /(?:next|page|paging|pagination|continuation|starting|sync|cursor|idempotency|request|client|change|lock|cancell?ation|csrf|xsrf|design|max|eos|bos|pad|public|publishable|hashed|cache|partition|primary|foreign|sort|object|site|kms|gpg)[_ -]?$/i;
const CODE =
  /^(?:[A-Za-z_$][\w$]{0,40}(?:(?:\??\.|->|::)[A-Za-z_$][A-Za-z_$]{0,40}\d{0,2})+!?$|[\w$.:!]{1,80}[([]|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|[~.]{0,2}\/[\w.-]{1,20}\/|\.\/|[a-z]+:\/\/|arn:|[&*@:-]{1,2}[A-Za-z_.-]+$)/;
const TECHNICAL_TERM =
  /^(?:(?:sha|md|aes|rsa|hs|rs|es|ed|base|utf|oauth|argon|pbkdf|x|u?int|bytes|ipv|k8s|ec|s|v)-?\d[\w.-]{0,10}|\d{1,4}[+-]?[a-z-]{1,14}|[\d.]+\.\d+|\d{4}-\d\d-\d\d\S*)$/i;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Publishable keys and ledger addresses are meant to be shown. */
const PUBLIC_VALUE = /^(?:pk_(?:live|test)_|0x[\da-fA-F]{40}$)/;

interface Statement {
  readonly label: string;
  readonly isPassword: boolean;
  readonly joint: "assigns" | "says" | "space";
  readonly value: string;
  readonly quoted: boolean;
  /** Written as `NAME_IN_CAPITALS=value`, where even a plain word is a literal. */
  readonly isVariable: boolean;
}

/** Secrets known only by their label: `DB_PASSWORD=…`, `"apiKey": "…"`, "the password is …". */
export function findStatedSecrets(text: string): Sensitive[] {
  const found: Sensitive[] = [];
  LABEL.lastIndex = 0;
  for (let label; (label = LABEL.exec(text)) !== null;) {
    const stated = valueAt(text, LABEL.lastIndex);
    if (stated === undefined) continue;
    const { value, start, quoted } = stated;
    const { password, assigns, says } = label.groups!;
    const joint = assigns !== undefined ? "assigns" : says !== undefined ? "says" : "space";
    const isPassword = password !== undefined;
    const isVariable = /^[A-Z_]+=$/.test(label[0]);
    const isHarmless = isHarmlessLabel(label[0], leadOf(text, label.index, 20));
    const end = start + value.length;

    if (!isHarmless && isSecret({ label: label[0], isPassword, joint, value, quoted, isVariable })) {
      found.push({ dataClass: "secret", kind: isPassword ? "password" : "stated-secret", start, end });
      LABEL.lastIndex = end;
    } else if (value.length > 40) {
      // A short value may be the next label. Skipping a long one keeps the search linear.
      LABEL.lastIndex = end - 20;
    }
  }
  return found;
}

function isHarmlessLabel(label: string, lead: string): boolean {
  // After an account number and a colon, `secret:` is a step of an AWS resource name.
  return /^(?:token|key)/i.test(label)
    ? HARMLESS_OWNER.test(lead)
    : label === "secret:" && /\d{12}:$/.test(lead);
}

function valueAt(text: string, at: number): { value: string; start: number; quoted: boolean } | undefined {
  QUOTED.lastIndex = BARE.lastIndex = at;
  const quoted = QUOTED.exec(text);
  if (quoted !== null) return { value: quoted[2]!, start: at + quoted[1]!.length, quoted: true };
  if (/["'`]/.test(text.charAt(at))) BARE.lastIndex++;
  const bare = BARE.exec(text);
  if (bare === null) return undefined;
  let length = bare[0].length;
  while (length > 0 && CLOSING_PUNCTUATION.includes(bare[0][length - 1]!)) length--;
  return { value: bare[0].slice(0, length), start: bare.index, quoted: false };
}

function isSecret(statement: Statement): boolean {
  const { label, value, joint } = statement;
  if (value.length < 4 || isPlaceholder(value) || PUBLIC_VALUE.test(value)) return false;
  if (/\s/.test(value)) return joint !== "space" && isPhrase(statement);
  if (CODE.test(value) || TECHNICAL_TERM.test(value) || /[^!-~\xc0-\xff]/.test(value)) return false;
  if (/^pin/i.test(label)) return joint !== "space" && /^\d{4,8}$/.test(value);
  return statement.isPassword ? couldBePassword(statement) : couldBeKey(statement);
}

/** Four or more plain words. A form's own text, such as "must not be empty", has the small words of a sentence. */
function isPhrase({ label, value, isPassword }: Statement): boolean {
  if (!/^[a-z]{2,12}(?: [a-z]{2,12}){3,}$/.test(value)) return false;
  return (
    /phrase|mnemonic/i.test(label) ||
    (isPassword && !/\b(?:[a-z]{2}|the|not|for|and|must|password)\b/.test(value))
  );
}

/** An unquoted plain word is left alone: "the password is wrong" is far commoner than a password named so. */
function couldBePassword({ value, joint, quoted, isVariable }: Statement): boolean {
  const isMixed = value.length >= 6 && /[A-Za-z]/.test(value) && /\d|[!@#$%^&*+]./.test(value);
  if (joint === "space") return isMixed && /\d/.test(value) && (quoted || /[A-Z!@#$%]/.test(value));
  if (isMixed || /^\d{6,}$/.test(value)) return true;
  if (/pass|pwd/i.test(value) || value.length < 6) return false;
  return quoted || isVariable || /^[a-z]{3,}(?:-[a-z]{3,}){3,}$/i.test(value);
}

function couldBeKey({ label, value, joint, isVariable }: Statement): boolean {
  // "Token" and "credential" also name ids of things, so a value must look the part more.
  const isVague = /^(?:token|credential)/i.test(label);
  // A bare "key" is as often an index or a hash, so it needs a variable's capitals or a sentence around it.
  if (/^key/i.test(label)) {
    const isStated = isVariable || joint === "says" || /^key: $/.test(label);
    return (
      isStated && value.length >= 20 && /^(?=.*[a-z])(?=.*[A-Z])[\w+=-]+$/.test(value) && looksRandom(value)
    );
  }
  if (UUID.test(value)) return !isVague && joint !== "space";
  const shortest = joint === "space" ? 20 : isVague ? 12 : 6;
  if (value.length < shortest || !/[A-Za-z]/.test(value)) return false;
  return looksRandom(value) || (isVariable && value.length >= 12 && /\d/.test(value));
}

/** Names change between letters, digits and capitals once a word or so, and random strings far more often. */
function looksRandom(value: string): boolean {
  const sample = value.slice(0, 64);
  const digitEdges = sample.match(/[A-Za-z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  const humps = sample.match(/[a-z][A-Z]/g)?.length ?? 0;
  return (
    digitEdges >= 3 ||
    /[A-Za-z]{6}\d{6}|\d{6}[A-Za-z]{6}/.test(sample) ||
    (sample.length >= 16 && (digitEdges + humps) * 5 > sample.length)
  );
}
