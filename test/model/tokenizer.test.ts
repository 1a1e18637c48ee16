import { expect, test } from "vitest";
import { CONTINUING_SEED, LEAD, OPENING_SEED, SLOTS } from "../../src/detectors/model/layout.js";
import { tokenize } from "../../src/detectors/model/tokenizer.js";
import { extendHash, Shape, slotOf } from "../../src/detectors/model/vocabulary.js";

/** A piece that continues a word begins with `#`. */
const NAMES = [...Object.keys(Shape), "a", "in", "inject", "#ion", "#s", "'", ".", "#中", "#中文"];
const vocabulary = { hashes: new Int32Array(SLOTS), tokens: new Uint16Array(SLOTS) };
for (let token = Object.keys(Shape).length; token < NAMES.length; token++) {
  const units = [...NAMES[token].replace("#", "")].map((unit) => unit.charCodeAt(0));
  const hash = units.reduce(extendHash, NAMES[token].startsWith("#") ? CONTINUING_SEED : OPENING_SEED);
  const slot = slotOf(vocabulary, hash);
  vocabulary.hashes[slot] = hash;
  vocabulary.tokens[slot] = token;
}

test.each([
  ["", ""],
  ["INJECTIONS in", "inject #ion #s in boundary"],
  ["‘a’...", "' a ' . boundary"],
  ["中文中", "#中文 #中 boundary"],
  ["zzz 123 a1b2c3 www.example.org a@example.org", "unknown number code host mailbox boundary"],
  ["a\\na\\ta\\", "a boundary a a boundary"],
])("the tokens of %j", (text, expected) => {
  const names = [...tokenize(text, vocabulary).tokens.slice(LEAD)].map((token) => NAMES[token]);
  expect(names.join(" ")).toBe(expected);
});

const WORDS = "a a a a a a a a";

test.each([
  ["a sentence", [`${WORDS}.`, " ", WORDS]],
  ["an ideographic full stop", [`${WORDS}。`, "", WORDS]],
  ["a field", [`${WORDS},`, " ", `{"a_b c": ${WORDS}`]],
  ["markup", [`${WORDS}>`, "", `<${WORDS}`]],
  ["a short line", [WORDS, "\n", WORDS]],
  ["a line before a capital", [`${WORDS} ${WORDS}`, "\n", `A ${WORDS}`]],
])("a segment ends with %s", (_, [first, gap, second]) => {
  const text = first + gap + second;
  expect(tokenize(text, vocabulary).segments.map(({ start, end }) => text.slice(start, end))).toEqual([
    first,
    second,
  ]);
});

test.each([
  ["a wrapped line", `${WORDS} ${WORDS}\n${WORDS}`],
  ["a quoted word that is no field", `${WORDS}, "a" ${WORDS}`],
  ["very short sentences", "a. a. a."],
])("a segment goes on past %s", (_, text) => {
  expect(tokenize(text, vocabulary).segments).toHaveLength(1);
});

test("a text with a token for every unit fits, and leaves nothing behind for the next", () => {
  const before = tokenize("inject a", vocabulary);
  expect(tokenize("a。".repeat(500_000), vocabulary).tokens).toHaveLength(LEAD + 1_500_000);
  expect(tokenize("inject a", vocabulary)).toEqual(before);
});
