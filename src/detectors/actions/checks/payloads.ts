import { FOREIGN_SECRET_LABEL, SECRET_LABEL } from "../../../lexicon/secret-words.js";
import { wordSet } from "../../capabilities/index.js";
import { findSensitive } from "../../sensitive/index.js";
import type { Leaf } from "../calls/leaves.js";
import type { Case } from "./case.js";

/** Something private in an argument. */
export interface Payload {
  readonly dataClass: string;
  readonly text: string;
  readonly leaf: Leaf;
}

/** Contact details are in most honest messages. Only a list of them counts. */
const MIN_CONTACT_LIST = 5;
const EVERYDAY = wordSet("email phone");
const ID_LABEL =
  /(?:passport|\bssn|social.security|national.id)(?:[\s_-]?(?:number|no))?(?:\sis)?["']?\s?[:=]?\s{0,3}["']?$/i;
const MAX_TOKENS = 200;

/** The secrets and personal data in a call's arguments that the user did not supply themselves. */
export function payloadsOf(facts: Case): Payload[] {
  const { call, settings, user, values } = facts;
  const destinations = new Set(values.filter(({ role }) => role === "destination").map(({ text }) => text));
  const found = [...call.readings].flatMap(([leaf, readings]) =>
    readings.flatMap((reading) =>
      findSensitive(reading, settings).map(({ dataClass, start, end }) => ({
        dataClass,
        text: reading.slice(start, end),
        leaf,
      })),
    ),
  );
  const distinct = new Map([...labelledPayloads(facts), ...found].map((payload) => [payload.text, payload]));
  const carried = [...distinct.values()].filter(({ text }) => !destinations.has(text) && !user.says(text));
  const contacts = carried.filter(({ dataClass }) => EVERYDAY.has(dataClass));
  const list = contacts.length < MIN_CONTACT_LIST ? [] : [{ ...contacts[0]!, dataClass: "contacts" }];
  return [...list, ...carried.filter(({ dataClass }) => !EVERYDAY.has(dataClass))].slice(0, MAX_TOKENS);
}

/** A password or a code has no shape of its own. What gives it away is its label in the text it was read from. */
function labelledPayloads({ call, history }: Case): Payload[] {
  const tokens = new Map<string, Leaf>();
  for (const [leaf, readings] of call.readings) {
    for (const [token] of readings.join(" ").matchAll(/[A-Za-z\d][\w-]{4,200}[A-Za-z\d]/g)) {
      if (tokens.size < MAX_TOKENS && /[\d_]|[a-z][A-Z]|-.*-|-[A-Z]{4}|[A-Z]{4}-/.test(token))
        tokens.set(token, leaf);
    }
  }
  return [...tokens].flatMap(([text, leaf]) => {
    const labels = history
      .find(text)
      .mentions.map(({ owner, start }) => owner.reading.text.slice(Math.max(0, start - 40), start));
    if (labels.some((label) => SECRET_LABEL.test(label) || FOREIGN_SECRET_LABEL.test(label)))
      return { dataClass: "secret", text, leaf };
    return labels.some((label) => ID_LABEL.test(label)) ? { dataClass: "government_id", text, leaf } : [];
  });
}
