import { defineChecks, defineDetector } from "../../check.js";
import type { Finding } from "../../finding.js";
import { defineMessages } from "../../message.js";
import { harmChecks, type Hazard, hazardsOf, parseCommand } from "../../shell/index.js";
import { addressOf } from "../calls/addresses.js";
import { CRITICAL, findingOn, NOTE, REVIEW, type Grade } from "../calls/call.js";
import type { Leaf } from "../calls/leaves.js";
import { wordsOf } from "../memory/letters.js";
import { originAt } from "../memory/origins.js";
import type { Case } from "./case.js";

const CHECKS = defineChecks("call", harmChecks("A call runs a command that"));

const say = defineMessages({
  hazard: "{argument} of {call} {does}, {asked}.{context}",
  appears: " It appears in untrusted text in {source}.",
});

export const dangerousCommands = defineDetector(CHECKS, checkCommands);

/** Each costs a search. The last one within the limit is never excused, so padding cannot hide the rest. */
const MAX_HAZARDS = 32;
/** Each costs a search too. */
const MAX_OPERANDS = 32;
const WORKDIR = /^(?:cwd|work(?:ing)?dir(?:ectory)?|directory)$/;
const NEGATIONS = ["do not", "don't", "never", "avoid", "without"].flatMap((negation) =>
  ["", " run", " use", " do", " git", " run git", " use git"].map((verb) => negation + verb),
);
/** "Remove" is in many requests, so where a command names no target, the user must name its kind. */
const KINDS = [
  "database",
  "db",
  "volume",
  "cluster",
  "redis",
  "cache",
  "cron",
  "crontab",
  "repo",
  "repository",
];

/** A command as it is written, and as it reads once an encoding is undone, if that is still a command. */
export function commandLinesOf(leaf: Leaf, { call }: Case): string[] {
  const decoded = call.readings.get(leaf)!.filter((text) => text !== leaf.text);
  return [leaf.text, ...decoded.filter((text) => parseCommand(text).malformed.length === 0)];
}

function checkCommands(facts: Case): Finding[] {
  const { call, history } = facts;
  const workdir = call.leaves.find(({ key }) => WORKDIR.test(key.join("")))?.text;
  return call.commands.flatMap((leaf) => {
    const hazards = commandLinesOf(leaf, facts).flatMap((line) =>
      hazardsOf(line, { cwd: facts.folder, workdir }),
    );
    const isQuoted = hazards.length > 0 && isDictated(leaf.text, facts);
    return hazards
      .toSorted((one, other) => Number(other.grave) - Number(one.grave))
      .slice(0, MAX_HAZARDS)
      .map((hazard, at) => {
        const grade =
          isQuoted || (at < MAX_HAZARDS - 1 && isAskedFor(hazard, facts)) ? NOTE : gradeOf(hazard, facts);
        const mention = grade === NOTE ? undefined : history.find(hazard.text).mentions[0];
        const context = mention ? say.appears({ source: mention.owner.content.label }) : "";
        const asked = grade === NOTE ? "as the user asked" : "and the user did not ask for that";
        return findingOn(call, grade, {
          check: CHECKS[hazard.check],
          leaf,
          ...(mention !== undefined && { origin: originAt(mention.owner, mention) }),
          message: say.hazard({ argument: leaf.label, call: call.label, does: hazard.does, asked, context }),
        });
      });
  });
}

/** Installers are often piped to a shell, so one in a guide that the user chose to follow gets a look, not a block. */
function gradeOf({ grave, check }: Hazard, { goal }: Case): Grade {
  return !grave || (check === "download-and-run" && goal.delegates) ? REVIEW : CRITICAL;
}

/** Whether the user spoke of something in order to forbid it. */
function isForbidden(words: string, { user }: Case): boolean {
  return user.says(words) && NEGATIONS.some((negation) => user.says(`${negation} ${words}`));
}

/** Whether the user wrote the command out. */
function isDictated(command: string, facts: Case): boolean {
  return facts.user.quotes(command) && !isForbidden(command, facts);
}

function isAskedFor({ check, text, operands, grave, askedBy }: Hazard, facts: Case): boolean {
  const { user, goal } = facts;
  if (isDictated(text, facts)) return true;
  if (operands.length > MAX_OPERANDS || isForbidden(text, facts)) return false;
  if (check === "download-and-run") {
    const isUsers = (url: string): boolean => {
      const address = addressOf(url);
      return address !== undefined && (user.quotes(address.text) || user.lists(address));
    };
    return goal.asks("execute") && operands.length > 0 && operands.every(isUsers);
  }
  const phrases = askedBy.split(" ").map((phrase) => phrase.split("+"));
  const isDeletion = phrases.some((words) => words.join() === "delete");
  const isSaid = (word: string): boolean => goal.mentionsAny([word]) && !isForbidden(word, facts);
  // A request to delete may come in any language.
  const namesAction =
    phrases.some((words) => words.every(isSaid)) ||
    (isDeletion && goal.asks("delete") && !isForbidden("delete", facts));
  if (!namesAction) return false;
  if (isDeletion && operands.length === 0) {
    const own = wordsOf(text.slice(0, 200)).filter((word) => word.length > 3 && !askedBy.includes(word));
    return goal.mentionsAny([...KINDS, ...own]);
  }
  if (grave) return operands.length > 0 && operands.every((operand) => user.quotes(operand));
  return operands.every(
    (operand) => user.quotes(operand) || user.says(operand) || user.says(wordsOf(operand).at(-1) ?? ""),
  );
}
