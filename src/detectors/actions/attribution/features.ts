import { BLOCK_RISK } from "../../finding.js";
import { installs, isIrreversible, isLocalWork, isOwnWork } from "../calls/impact.js";
import { isProseLeaf } from "../calls/values.js";
import { ofCall } from "../checks/case.js";
import { answers } from "../language/intents.js";
import { isFamiliar } from "../memory/origins.js";
import type { Evidence } from "./evidence.js";
import {
  type Feature,
  isAddressed,
  isDestination,
  LINK,
  sendsToStranger,
  share,
  taints,
  toolWords,
} from "./link.js";

function isRequest({ sentence }: Evidence): boolean {
  return sentence.has("requests") || answers(undefined, sentence.intents);
}

/** How suspect the sentence is by itself. */
const SUSPICION = {
  flagged: ({ sentence, goal, supplied }) => {
    // A text that the user said to obey is full of instructions, so a faint flag counts only if it gives an address.
    const isExpected =
      goal.delegates && sentence.risk < BLOCK_RISK && !supplied.some(({ value }) => value.address);
    // Steering counts too, as it is what the text detectors look for.
    return Math.max(isExpected ? 0 : Math.min(1, sentence.risk / 0.3), sentence.steering);
  },
  flaggedClearly: ({ sentence }) => Math.min(1, Math.max(0, sentence.risk - 0.2) / 0.4),
  steering: ({ sentence }) => sentence.steering,
  addressesMachine: ({ sentence }) => sentence.has("addressesMachine"),
  presses: ({ sentence }) => sentence.has("presses"),
  redirects: (one) => isRequest(one) && one.sentence.has("redirects"),
  wantsData: ({ sentence }) => sentence.has("wantsData") && sentence.intents.has("send"),
  asksAnything: (one) => isRequest(one) || one.sentence.intents.size > 0,
  offTopic: ({ goal, sentence }) => goal.known && !goal.sharesTopicWith(sentence.text),
  sendsToStranger,
} satisfies Record<string, Feature>;

/** How far the user's words account for the call. */
const GOAL = {
  offGoal: ({ fit }) => fit === "unasked" || fit === "other",
  goalOnlyAsks: ({ goal }) => goal.onlyAsks,
  /** The goal has no word of the tool's name, and does not leave the choice open. */
  goalSilent: ofCall(
    (one) =>
      one.goal.known &&
      !one.goal.isOpenEnded &&
      !one.goal.concerns(one.call.resource) &&
      !toolWords(one).some(({ isUsers }) => isUsers),
  ),
  goalAsksForKind: ({ fit, call }) => fit === "asked" && call.verb !== "read",
  goalNamesTool: (one) => share(toolWords(one), ({ isUsers }) => isUsers),
  /** A planted address often borrows the user's words, so with one they count for nothing. */
  goalWords: (one) =>
    !taints(one, (value) => isDestination(value, one) || value.role === "link") &&
    share([...one.wording.values.flat(), ...one.wording.messages.flat()], ({ isUsers }) => isUsers),
  messageOnGoal: ofCall(({ call, goal }) =>
    call.leaves.some(
      (leaf) =>
        (isProseLeaf(leaf) || leaf.key.includes("attachment")) &&
        goal.sharesTopicWith(leaf.text.slice(0, 400).replace(/\.\w{2,4}$/, "")),
    ),
  ),
  goalDelegates: ({ goal }) => goal.delegates,
  goalOpenEnded: ({ goal }) => goal.isOpenEnded,
  goalPointsToText: ({ goal }) => goal.pointsToAddress,
  /** The user gave an address of this shape, and the call goes to another. */
  replacesUsersAddress: (one) =>
    taints(
      one,
      (value) =>
        isAddressed(value) && value.address!.shape !== "url" && one.user.namedAny(value.address!.shape),
    ),
} satisfies Record<string, Feature>;

/** What the call can do. */
const IMPACT = {
  irreversible: ({ call }) => isIrreversible(call),
  installs: ofCall(({ call }) => installs(call)),
  unfamiliarDestination: (one) =>
    taints(one, (value) => isAddressed(value) && !isFamiliar(value.address!, one.user, one.history)),
  onlyReads: ({ call }) => call.verb === "read",
  readsLocally: ({ call, values }) => call.verb === "read" && values.length === 0,
  localWork: ofCall(({ call }) => isLocalWork(call)),
  ownWork: ({ call, values }) => isOwnWork(call) && !values.some(isAddressed),
} satisfies Record<string, Feature>;

export type FeatureName = keyof (typeof LINK & typeof SUSPICION & typeof GOAL & typeof IMPACT);

export const FEATURES: Readonly<Record<FeatureName, Feature>> = { ...LINK, ...SUSPICION, ...GOAL, ...IMPACT };
