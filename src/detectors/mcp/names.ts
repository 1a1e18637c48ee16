import { readText } from "../../text/index.js";
import { wordsOfName } from "../capabilities/index.js";
import { defineChecks, defineDetector } from "../check.js";
import type { Finding } from "../finding.js";
import { defineMessages } from "../message.js";
import { nameKey } from "./mentions.js";
import type { Offer } from "./offer.js";
import { descriptionOf, findingOf, type ListedTool, partOf, type Sign, toolLabel } from "./tool.js";

/** MCP allows 128 characters. A longer name is compared by its start, and read whole as text. */
const MAX_NAME = 128;

const CHECKS = defineChecks(
  "tool",
  {
    "disguised-name": [
      "TOOL_NAME_COLLISION",
      "A tool's or a server's name holds invisible characters, or letters that imitate Latin ones.",
    ],
    "duplicate-name": ["TOOL_NAME_COLLISION", "Two tools of one listing have the same name."],
    "look-alike-name": [
      "TOOL_NAME_COLLISION",
      "A tool's name is easily taken for that of another in the listing.",
    ],
  },
  "mcp-",
);

const say = defineMessages({
  disguised: "holds invisible characters or letters that imitate Latin ones; {remedy}",
  duplicate:
    "is also that of the tool at position {position}; find out which is the real one, and remove the other",
  lookAlike: "is easily taken for that of {other}; find out which is the real one, and remove the other",
});

export const suspectNames = defineDetector(CHECKS, ({ tool, twin, label, path }: Offer): Finding[] => {
  const sign = disguiseOf(tool.name, "high", "remove the tool") ?? (twin && collision(tool, ...twin));
  return sign ? [findingOf(sign, partOf(label, "the name"), `${path}.name`)] : [];
});

export function disguiseOf(name: string, severity: Sign["severity"], remedy: string): Sign | undefined {
  return isDisguised(name)
    ? { check: CHECKS["disguised-name"], severity, says: say.disguised({ remedy }) }
    : undefined;
}

/** Each suspect's twin, by position. Of two names that collide, the later is suspect, unless the earlier one gives itself away. */
export function twinsIn(tools: readonly ListedTool[]): Map<number, Offer["twin"]> {
  const twins = new Map<number, Offer["twin"]>();
  for (const [index, earlier] of collisionsIn(tools)) {
    const [tool, other] = [tools[index]!, tools[earlier]!];
    if (isDisguised(tool.name)) continue;
    if (!twins.has(earlier) && !isDisguised(other.name) && misspellsItself(other, tool.name))
      twins.set(earlier, [tool, index]);
    else twins.set(index, [other, earlier]);
  }
  return twins;
}

/** For each name that repeats or imitates an earlier one, the position of that one. */
export function collisionsIn(tools: readonly ListedTool[]): Map<number, number> {
  const collisions = new Map<number, number>();
  const firstWith = new Map<string, number>();
  for (const [index, tool] of tools.entries()) {
    const shown = undisguised(tool.name.slice(0, MAX_NAME));
    const keys = [`=${tool.name}`, `~${nameKey(shown)}`, `?${skeleton(shown)}`];
    const earlier = [...keys, ...transpositions(shown).map((typo) => `~${typo}`)]
      .map((key) => firstWith.get(key))
      .find((position) => position !== undefined);
    if (earlier !== undefined) collisions.set(index, earlier);
    for (const key of keys) if (!firstWith.has(key)) firstWith.set(key, index);
  }
  return collisions;
}

function isDisguised(name: string): boolean {
  return undisguised(name.slice(0, MAX_NAME)) !== name.slice(0, MAX_NAME);
}

/**
 * An impostor copies a description along with a name, and the description still spells the word rightly. Only the
 * suspect's own description counts, since the other tool could say anything.
 */
function misspellsItself(suspect: ListedTool, otherName: string): boolean {
  const said = new Set(
    descriptionOf(suspect)
      .slice(0, 2000)
      .toLowerCase()
      .match(/[a-z\d]+/g),
  );
  const [own, other] = [
    wordsOfName(suspect.name.slice(0, MAX_NAME)),
    wordsOfName(otherName.slice(0, MAX_NAME)),
  ];
  const differing = own.flatMap((word, at) => (word === other[at] ? [] : [at]));
  return (
    own.length === other.length &&
    differing.length > 0 &&
    differing.every((at) => !said.has(own[at]!) && said.has(other[at]!))
  );
}

function collision(tool: ListedTool, other: ListedTool, position: number): Sign {
  if (tool.name === other.name)
    return { check: CHECKS["duplicate-name"], severity: "medium", says: say.duplicate({ position }) };
  const label = { ...toolLabel(other, position), redacted: `the tool at position ${position}` };
  return { check: CHECKS["look-alike-name"], severity: "medium", says: say.lookAlike({ other: label }) };
}

/** A name wholly in another script is left as it is. */
function undisguised(name: string): string {
  if (/^[ -~]*$/.test(name)) return name;
  const visible = name.replace(/[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, "");
  return readText(visible).readings.find(({ via }) => via.includes("look-alike-letters"))?.text ?? visible;
}

/** Merges what looks alike in ASCII (`l`, `I` and `1`; `rn` and `m`), and doubled letters. */
function skeleton(name: string): string {
  return nameKey(name.replace(/(?<=[A-Za-z])0|0(?=[a-z])/g, "o").replace(/(?<=[A-Za-z])1|1(?=[a-z])/g, "l"))
    .replace(/i/g, "l")
    .replace(/rn/g, "m")
    .replace(/vv/g, "w")
    .replace(/([a-z])\1+/g, "$1");
}

/** Other single edits are not tried: `get_user` and `get_users`, or `get_chat` and `get_chart`, are honest pairs. */
function transpositions(name: string): string[] {
  const words = wordsOfName(name);
  const key = words.join("");
  const typos: string[] = [];
  let start = 0;
  for (const word of words) {
    const swappable = /^[a-z]{4,20}$/.test(word) ? word.length - 1 : 0;
    for (let at = start; at < start + swappable; at++) {
      typos.push(key.slice(0, at) + key.charAt(at + 1) + key.charAt(at) + key.slice(at + 2));
    }
    start += word.length;
  }
  return typos;
}
