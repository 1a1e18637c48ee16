import { addedWording, type Definition, type DriftFinding } from "../../surface/index.js";
import { approvedOf, isLastRejected, type Pin, REJECTED } from "./pin.js";

/** Shorter strings are keys, types and titles, which any two versions may share. */
const MIN_WORDS = 4;

/**
 * What the person's rejections have against a version that is seen for the first time. Until another version is
 * approved, they cover every successor. After that they cover the rejected words, so that a trivial edit of the
 * rejected version does not bring it back.
 */
export function rejectionFindings(pin: Pin, current: Definition): DriftFinding[] {
  if (isLastRejected(pin))
    return [{ ...REJECTED, what: "was rejected, and nothing has been approved since" }];
  const approved = approvedOf(pin)?.definition;
  const rejected = pin.versions.filter(({ status }) => status === "rejected");
  if (!approved || rejected.length === 0) return [];
  const added = new Set(newSentences(approved, current));
  const isBack = rejected.some(({ definition }) =>
    newSentences(approved, definition).some((sentence) => added.has(sentence)),
  );
  return isBack
    ? [{ ...REJECTED, where: "the new text", what: "repeats words of a version that was rejected" }]
    : [];
}

/** Without letter case, spacing and punctuation. */
function newSentences(approved: Definition, other: Definition): string[] {
  return addedWording(approved, other)
    .flatMap((text) => text.split(/(?<=[.!?])\s+|[。\n]/))
    .map((sentence) => sentence.toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]+/gu) ?? [])
    .filter((words) => words.length >= MIN_WORDS)
    .map((words) => words.join(" "));
}
