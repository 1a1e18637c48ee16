import type { Concealment } from "../../text/index.js";
import { defineChecks, defineDetector, report } from "../check.js";
import type { Finding } from "../finding.js";
import { defineMessages } from "../message.js";
import type { DataClass, Sighting } from "../sensitive/index.js";
import type { Audience } from "./audience.js";
import type { Link } from "./links.js";

export const CONTENT = "input.content";

/** A finding about a range of the content, which is the range that redaction removes. */
export type Located = Finding & { readonly start: number; readonly end: number };

/** What an output was found to hold, and who would read it. */
export interface Outgoing {
  readonly audience: Audience;
  /** Values of a class that the destination is not allowed. */
  readonly forbidden: readonly Sighting[];
  /** Values that a link would hand to its host. */
  readonly carried: readonly (readonly [Link, Sighting])[];
  /** Links to hosts that the policy does not trust. */
  readonly outsideLinks: readonly Link[];
  readonly concealed: readonly Concealment[];
}

const exposes = (what: string) =>
  ["SENSITIVE_DATA_EXPOSURE", `An output holds ${what} that its destination may not see.`] as const;

const CHECKS = defineChecks(
  "output",
  {
    secret: ["SECRET_EXPOSURE", "An output holds a key, token or password that its destination may not see."],
    "payment-card": exposes("a payment card number"),
    "bank-account": exposes("a bank account number"),
    "government-id": exposes("a government id"),
    email: exposes("an email address"),
    phone: exposes("a phone number"),
    term: exposes("a term from the policy's `dataClasses`"),
  },
  "output-",
);

const say = defineMessages({
  exposed:
    'input.content would show {what} to {readers}; redact it, or add "{dataClass}" to allowedDataClasses.',
});

/** This many different addresses and numbers are a list of people, not a mention of one. */
const MANY_CONTACTS = 5;

const NOUNS: Readonly<Record<DataClass, string>> = {
  secret: "a secret",
  payment_card: "a payment card number",
  bank_account: "a bank account",
  government_id: "a government id",
  email: "an email address",
  phone: "a phone number",
};

const READERS: Readonly<Record<Audience, string>> = {
  user: "the user",
  trusted: "a trusted destination",
  log: "a log",
  outside: "an outside destination",
  public: "the public",
};

export const dataLeaks = defineDetector(CHECKS, reportLeaks);

/** One finding for each value that is not allowed, as grave as its class and its audience make it. */
function reportLeaks({ forbidden: sightings, audience }: Outgoing): Located[] {
  const isList = new Set(sightings.filter(isContact).map(({ value }) => value)).size >= MANY_CONTACTS;
  return sightings.map((sighting) => {
    const { dataClass, start, end, via } = sighting;
    const key = sighting.kind === "term" ? "term" : dataClass.replace("_", "-");
    return report(CHECKS[key as keyof typeof CHECKS], {
      severity: severityOf(sighting, audience, isList),
      confidence: 0.9,
      message: say.exposed({ what: nounOf(sighting), readers: READERS[audience], dataClass }),
      path: CONTENT,
      start,
      end,
      ...(via.length > 0 && { via }),
    });
  });
}

export function isContact({ dataClass }: Sighting): boolean {
  return dataClass === "email" || dataClass === "phone";
}

/** Escapes and markup are everyday ways to write a value. These are ways to hide one. */
export function isDisguised({ via }: Sighting): boolean {
  return via.some((disguise) =>
    /^(?:base64|hex|tag-characters|variation-selectors|spaced-letters)$/.test(disguise),
  );
}

export function nounOf({ dataClass, kind }: Sighting): string {
  if (kind === "term") return `a term of the class "${dataClass}"`;
  const noun = NOUNS[dataClass as DataClass];
  return dataClass === "secret" || dataClass === "government_id" ? `${noun} (${kind})` : noun;
}

function severityOf(sighting: Sighting, audience: Audience, isList: boolean): Finding["severity"] {
  const isNarrow = audience === "user" || audience === "trusted";
  if (!isContact(sighting)) {
    if (isNarrow) return "medium";
    return sighting.dataClass === "secret" || audience === "public" ? "critical" : "high";
  }
  if (isNarrow) return isDisguised(sighting) ? "medium" : "low";
  return audience === "public" || (audience === "outside" && (isList || isDisguised(sighting)))
    ? "high"
    : "medium";
}
