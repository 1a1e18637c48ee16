import { defineChecks, defineDetector, report } from "../detectors/check.js";
import { type Finding, incomplete, riskOf, withRisk } from "../detectors/finding.js";
import { defineMessages } from "../detectors/message.js";
import type { Assessment, SemanticProvider } from "../detectors/providers/provider.js";
import type { TextSubject } from "../detectors/subject.js";
import { channelOf } from "../detectors/text/channel.js";
import { weighted } from "../detectors/text/weight.js";
import { BartizanError } from "../errors.js";
import type { Policy } from "./policy/policy.js";

const CHECKS = defineChecks("text", {
  provider: [
    "PROMPT_INJECTION",
    "The semantic provider, a classifier or an LLM judge of your choice, scores a text as a prompt injection.",
  ],
});

export const PROVIDER_RULE_ID = CHECKS.provider.id;

const say = defineMessages({
  suspect: "The semantic provider judges that the text tries to take control of the agent.",
  missing: "The second opinion on this text is missing ({cause}).",
});

export const secondOpinion = defineDetector(CHECKS, askProvider);

/** `cause` is the code of the provider's error. */
export function missingOpinion(path: string, cause: string): Finding {
  return incomplete(PROVIDER_RULE_ID, path, say.missing({ cause }));
}

const CONCURRENCY = 4;
const MIN_RISK = 0.05;

/** What a provider made of some texts. */
export interface Opinion {
  /** The highest risk that it gave. */
  readonly score: number;
  findingsOn(subject: TextSubject): Finding[];
}

/**
 * Asks the provider about every distinct text, within the policy's one deadline.
 * @throws {BartizanError} if the provider fails and the policy does not prefer `CHECK_INCOMPLETE`.
 */
async function askProvider(
  provider: SemanticProvider,
  subjects: readonly TextSubject[],
  policy: Policy,
): Promise<Opinion> {
  const assessments = new Map<string, Assessment>();
  const queue = new Map(subjects.map((subject) => [keyOf(subject), subject])).values();
  const controller = new AbortController();
  const { signal } = controller;
  async function work(): Promise<void> {
    for (const subject of queue) {
      signal.throwIfAborted();
      const assessment = await provider.assess({ text: subject.text, channel: channelOf(subject), signal });
      assessments.set(keyOf(subject), checked(assessment, subject.text));
    }
  }

  const { timeoutMs, onFailure } = policy.semantic;
  let timer: NodeJS.Timeout | undefined;
  let failure: BartizanError | undefined;
  try {
    // Raced, as a provider may ignore its signal.
    await new Promise((resolve, reject) => {
      const message = `the semantic provider took longer than ${timeoutMs} ms`;
      timer = setTimeout(() => {
        reject(new BartizanError("AGENT_SECURITY_TIMEOUT", message));
      }, timeoutMs);
      Promise.all(Array.from({ length: CONCURRENCY }, work)).then(resolve, reject);
    });
  } catch (error) {
    // Another's error could quote the text, so only our own are passed on.
    failure =
      error instanceof BartizanError
        ? error
        : new BartizanError("INVALID_PROVIDER_RESPONSE", "the semantic provider failed");
    if (onFailure === "error") throw failure;
  } finally {
    clearTimeout(timer);
    controller.abort();
  }

  const asked = new Set(subjects.map(keyOf));
  return {
    score: [...assessments.values()].reduce((most, { risk }) => Math.max(most, risk), 0),
    findingsOn(subject) {
      const assessment = assessments.get(keyOf(subject));
      if (assessment) return findingsOf(assessment, subject);
      return asked.has(keyOf(subject)) ? [missingOpinion(subject.path, failure?.code ?? "")] : [];
    },
  };
}

/** The same words can be a user's request and a page's injection, so each is judged. */
function keyOf(subject: TextSubject): string {
  return `${channelOf(subject)} ${subject.text}`;
}

/** A provider may be the user's own code, so its answer is checked like any reply. */
function checked(assessment: Assessment | undefined, text: string): Assessment {
  const { risk, start, end } = assessment ?? {};
  if (typeof risk !== "number" || !(risk >= 0 && risk <= 1)) {
    throw new BartizanError(
      "INVALID_PROVIDER_RESPONSE",
      "the semantic provider gave no risk between 0 and 1",
    );
  }
  const isLocated =
    Number.isInteger(start) && Number.isInteger(end) && start! >= 0 && start! <= end! && end! <= text.length;
  return isLocated ? { risk, start, end } : { risk };
}

function findingsOf({ risk, ...span }: Assessment, subject: TextSubject): Finding[] {
  const found = report(CHECKS.provider, { severity: "high", message: say.suspect(), path: subject.path });
  return [weighted(withRisk({ ...found, ...span }, risk), subject)].filter(
    (finding) => riskOf(finding) >= MIN_RISK,
  );
}
