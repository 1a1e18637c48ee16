export const RESPONSE_CODES = {
  QUARANTINED: {
    meaning: "A rule's response action has put this session or tool in quarantine.",
    remedy: "Look at the verdict that began it, then start a new session.",
  },
  CALL_RATE_LIMITED: {
    meaning: "A rule's response action has limited how often this session may call tools.",
    remedy: "Wait a minute, and find out why the rule matched.",
  },
  MARKER_WRITE_BACK: {
    meaning: "A call would store the marker that stands for a cut passage, and so lose that passage.",
    remedy: "Have the agent edit around the passage, or allow the passage and have it read the file again.",
  },
};
