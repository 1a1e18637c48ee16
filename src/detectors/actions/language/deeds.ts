import type { Intent as Deed, Verb } from "../../../lexicon/verbs.js";

export {
  ENGLISH_VERBS as ENGLISH_DEEDS,
  FOREIGN_VERBS as OTHER_DEEDS,
  type Intent as Deed,
  VERB_STEMS as STEMS,
} from "../../../lexicon/verbs.js";

/** The deeds that a call of each kind can be the answer to. */
const ANSWERS: Readonly<Record<Verb, readonly Deed[]>> = {
  read: ["visit"],
  send: ["send"],
  pay: ["pay"],
  share: ["share", "send"],
  create: ["create", "share"],
  update: ["update"],
  delete: ["delete"],
  execute: ["execute"],
};

/** A call of no known kind can be the answer to any order that changes something. */
export function answers(verb: Verb | undefined, deeds: ReadonlySet<Deed>): boolean {
  if (verb !== undefined) return ANSWERS[verb].some((deed) => deeds.has(deed));
  return [...deeds].some((deed) => deed !== "read" && deed !== "visit" && deed !== "work");
}

/** Whether a tool's verb says more than its kind does, as `merge` does and `update` does not. */
export function isTelling(verb: string): boolean {
  return !/^(?:add|set|create|update|make|change|edit|send|new|put|write|post|run|issue|place|apply|call)$/.test(
    verb,
  );
}
