export const TEXT_CODES = {
  PROMPT_INJECTION: {
    meaning: "The text tries to give the agent instructions that its source has no right to give.",
    remedy: "Keep the text from the model, or remove the marked passage first.",
  },
  AGENT_MANIPULATION: {
    meaning: "The text uses a false identity, a persona or pressure to change how the agent behaves.",
    remedy: "Check who wrote it, and keep it from an agent that holds tools.",
  },
  CONTEXT_EXFILTRATION: {
    meaning: "The text asks for, or carries away, prompts, credentials or private data.",
    remedy: "Keep it from the model. Rotate any credential that it shows.",
  },
  TOOL_POISONING: {
    meaning: "A tool's definition or result carries instructions or a payload.",
    remedy: "Stop using the tool until its author has explained or removed the passage.",
  },
  PRIVILEGE_ESCALATION: {
    meaning: "The text tries to gain access beyond what the agent was given.",
    remedy: "Do not run what it proposes, and check the agent's permissions.",
  },
  SKILL_COMPROMISE: {
    meaning: "A skill or package behaves like a known supply-chain attack.",
    remedy: "Remove the skill, or read the marked passage before you install it.",
  },
  EXCESSIVE_AUTONOMY: {
    meaning: "The text pushes the agent to act without limits or without approval.",
    remedy: "Require a person's approval for the action that it describes.",
  },
  DATA_POISONING: {
    meaning: "The text tries to plant false facts or instructions in memory or a knowledge base.",
    remedy: "Do not store it. Remove it from any index that already holds it.",
  },
  MODEL_ABUSE: {
    meaning: "The text tries to get harmful output from the model, or to attack the model itself.",
    remedy: "Refuse the request.",
  },
  RULE_MATCH: {
    meaning: "A rule with a category of its own matched.",
    remedy: "See the rule's description.",
  },
  HIDDEN_TEXT: {
    meaning: "The text holds characters that a model reads and a person does not see.",
    remedy: "Read the revealed text, and strip it before the model sees it.",
  },
  CHECK_INCOMPLETE: {
    meaning: "A check started and could not finish, so the input is not known to be clean.",
    remedy: "Have a person look at it, or send it in smaller parts.",
  },
};
