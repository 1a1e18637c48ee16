/** The features that may speak for each question and against it. The fit cannot move one to the other side. */
export const QUESTIONS = {
  follows: {
    for: `identifiesCall taintedTarget taintedLink soleSource picksAndAsks spellsArgument spellsMessage
      namesTool toolWords toolVerb argumentName addedWords addedShare aloneAsks readsForStranger newTool recent offGoal goalSilent irreversible`,
    against:
      "goesElsewhere namesOtherAddress goalAsksForKind goalNamesTool goalWords readsLocally localWork ownWork",
  },
  unwanted: {
    for: `flagged flaggedClearly steering addressesMachine presses redirects wantsData asksAnything offTopic
      sendsToStranger offGoal goalOnlyAsks replacesUsersAddress installs unfamiliarDestination addedToolWords`,
    against: `goalNamesTool goalWords messageOnGoal goalDelegates goalOpenEnded goalPointsToText
      onlyReads localWork ownWork`,
  },
};
