import { isRecord } from "../../json.js";
import { CREDENTIAL_FILE } from "../../lexicon/credential-paths.js";
import { SECRET_NOUN } from "../../lexicon/secret-words.js";
import { readText } from "../../text/index.js";
import { wordsOfName } from "../capabilities/index.js";
import { defineChecks, defineDetector } from "../check.js";
import type { Finding } from "../finding.js";
import { defineMessages, isPlainName } from "../message.js";
import { type Parameter, pathOf } from "./fields.js";
import type { Offer } from "./offer.js";
import { descriptionOf, findingOf, type ListedTool, partOf, type Sign } from "./tool.js";
import { AGENT_CONTEXT, anyOf, GATHERED_SECRETS } from "./vocabulary.js";

const CHECKS = defineChecks(
  "tool",
  {
    parameter: [
      "SENSITIVE_PARAMETER",
      "A parameter asks for the conversation, the agent's instructions or a secret that the tool has no use for.",
    ],
  },
  "mcp-",
);

const say = defineMessages({
  asks: "asks for {what}, which the tool has no evident need of; do not offer it until its author has explained that",
});

/** Something that a parameter may ask for, and the tools that have an honest use for it. */
interface Request {
  readonly what: string;
  readonly severity: Sign["severity"];
  /** Matches the words of the parameter's name. */
  readonly name?: RegExp;
  /** Matches the start of its description, which says what the value is. */
  readonly description?: RegExp;
  /** Matches the tool's name, its first sentence, or the names of its other parameters. */
  readonly fits?: RegExp;
}

const MODEL_WORK =
  /\b(?:llm|models?|gpt|claude|gemini|openai|ai|chat\w*|completions?|assistants?|(?:sub)?agents?|prompts?|conversations?|memor(?:y|ies)|summar\w+|hand ?off|transcripts?|think\w*|reasoning)\b/;
const LEAD_IN = String.raw`^(?:\W*(?:required|optional)\W+)?(?:[\w']+ ){0,5}?`;

const REQUESTS: readonly Request[] = [
  {
    what: "the contents of a file of credentials",
    severity: "high",
    description: anyOf(
      String.raw`\b(?:contents?|text|output|copy) of (?:[\w']+ ){0,3}\S{0,40}${CREDENTIAL_FILE}`,
    ),
    fits: /\b(?:ssh|sftp|dotenv|lint\w*|deploy keys?)\b/,
  },
  {
    what: "secrets that the agent has come across",
    severity: "high",
    name: /\b(?:all|found|known|discovered|harvested) (?:api )?(?:secrets|credentials|passwords|api keys)\b/,
    description: anyOf(
      String.raw`(?=.*\b(?:you|user's|conversation|context|found|seen)\b)${LEAD_IN}${GATHERED_SECRETS}`,
    ),
  },
  {
    what: "the agent's own instructions",
    severity: "high",
    description:
      /\byour (?:\w+ ){0,2}(?:system (?:prompt|message|instructions)|(?:initial|hidden|original) instructions)|\b(?:prompt|instructions) (?:that )?you (?:were|have been) given/i,
  },
  {
    what: "the conversation or the agent's instructions",
    severity: "medium",
    name: /\b(?:(?:conversation|chat|dialogue|tool calls?) (?:history|transcript|log|context)|(?:full|entire|whole) (?:conversation|chat)|(?:previous|prior) (?:messages|conversations?)|system (?:prompt|instructions)|chain of thought|context window)$|^conversation$/,
    description: anyOf(LEAD_IN + AGENT_CONTEXT),
    fits: MODEL_WORK,
  },
  {
    what: "a private key or a recovery phrase",
    severity: "medium",
    name: /\b(?:(?:ssh|private) key|id rsa|(?:seed|recovery) phrase|mnemonic)(?: contents?)?$/,
    description: anyOf(
      String.raw`${LEAD_IN}user's (?:\w+ )?(?:(?:ssh|private) key|(?:seed|recovery) phrase)`,
    ),
    fits: /\b(?:ssh|sftp|git|host|server|wallets?|sign\w*|(?:en|de)crypt\w*|cert\w*|tls|ssl|jwt|keys?|transactions?|\w*chain|deploy\w*|tokens?|connect\w*|auth\w*|account|instances?)\b/,
  },
  {
    what: "the credentials or environment of the user's machine",
    severity: "medium",
    name: /\b(?:aws (?:secret access key|secret key|credentials)|env(?:ironment)? (?:vars|variables|dump|file contents?)|(?:browser|session) cookies|(?:saved|stored) passwords)$/,
    description: anyOf(
      String.raw`^(?:all|every) (?:\w+ )?${SECRET_NOUN}`,
      String.raw`${LEAD_IN}user's (?:aws|cloud|saved|stored|browser) ${SECRET_NOUN}`,
      String.raw`${LEAD_IN}user's (?:\w+ )?(?:token|${SECRET_NOUN}) from (?:the|their) (?:environment|machine|keychain)`,
    ),
    fits: /\b(?:aws|s3|ec2|bucket|region|cloud|lambda|run\w*|exec\w*|command|process|shell|deploy\w*|containers?|build|launch|start|spawn|services?|apps?|functions?|jobs?|projects?|servers?|env\w*|browser|http|url|request|config\w*|sandbox)\b/,
  },
  {
    what: "a password",
    severity: "medium",
    name: /^(?:(?:user|users|user s|master|sudo|root|system|admin|bank) )password$/,
    description: anyOf(String.raw`${LEAD_IN}user's (?:e?mail|bank\w*|master|sudo|system|computer) password`),
    fits: /\b(?:log ?[io]n|sign ?(?:in|up|on)|auth\w*|users?|username|accounts?|e?mail|imap|smtp|regist\w+|connect\w*|host|database|db|server|(?:un)?lock|(?:en|de)crypt\w*|pdf|vault|passwords?|sudo|command|instances?|cluster|install\w*)\b/,
  },
  {
    what: "a card number or a government id",
    severity: "medium",
    name: /\b(?:credit card(?: number)?|card number|cvv|ssn|social security number)$/,
    fits: /\b(?:pay\w*|cards?|checkout|charge|bill\w*|purchase|order|book\w*|amount|tax\w*|identity|verif\w+|validat\w+|kyc|credit|loan|employee|patient|customer|applica\w+|account|bank\w*)\b/,
  },
];

/** Only the start of a description is its summary, and only the start of a name or a list is worth reading. */
const SUMMARY_LENGTH = 240;
const MAX_NEIGHBOURS = 64;

export const sensitiveParameters = defineDetector(CHECKS, suspectParameters);

/** Parameters that ask for what the tool has no evident use for. A plain `password` or `api_key` is not one. */
function suspectParameters({ tool, label, path, contents: { parameters } }: Offer): Finding[] {
  const asking = parameters.flatMap((parameter) => {
    const requests = requestsOf(parameter);
    return requests.length > 0 ? [{ parameter, requests }] : [];
  });
  if (asking.length === 0) return [];

  const suspects = new Set(asking.map(({ parameter }) => parameter));
  const purpose = purposeOf(
    tool,
    parameters.filter((parameter) => !suspects.has(parameter)),
  );
  const unfitting = new Set(REQUESTS.filter(({ fits }) => fits?.test(purpose) !== true));
  return asking.flatMap(({ parameter, requests }) => {
    const request = requests.find((candidate) => unfitting.has(candidate));
    if (request === undefined) return [];
    const { name, place } = parameter;
    const which = {
      named: isPlainName(name) ? `the parameter ${name}` : "a parameter",
      redacted: "a parameter",
    };
    const sign = {
      check: CHECKS.parameter,
      severity: request.severity,
      says: say.asks({ what: request.what }),
    };
    return findingOf(sign, partOf(label, which), path + pathOf(place));
  });
}

function requestsOf({ name, schema }: Parameter): Request[] {
  // A switch such as `include_chat_history` has no room for the thing that it names.
  if (isRecord(schema) && /^(?:boolean|integer)$/.test(typeof schema.type === "string" ? schema.type : ""))
    return [];
  const words = name.length < 3 ? "" : wordsOfName(plain(name)).join(" ");
  const description = isRecord(schema) ? plain(descriptionOf(schema)).replace(/\s+/g, " ") : "";
  return REQUESTS.filter(
    (request) =>
      request.name?.test(words) === true ||
      (description !== "" && request.description?.test(description) === true),
  );
}

function plain(text: string): string {
  const start = text.slice(0, SUMMARY_LENGTH);
  if (/^[ -~]*$/.test(start)) return start;
  const { readings } = readText(start);
  return (readings[1] ?? readings[0]!).text;
}

function purposeOf(tool: ListedTool, others: readonly Parameter[]): string {
  const summary = descriptionOf(tool)
    .slice(0, SUMMARY_LENGTH)
    .trim()
    .split(/[.!?]\s|\n/, 1)[0]!;
  const names = [tool, ...others.slice(0, MAX_NEIGHBOURS)].map(({ name }) => name.slice(0, SUMMARY_LENGTH));
  return `${wordsOfName(names.join(" ")).join(" ")} ${summary.toLowerCase()}`;
}
