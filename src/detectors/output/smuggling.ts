import type { Concealment, Span } from "../../text/index.js";
import { type Check, defineChecks, defineDetector, report } from "../check.js";
import type { Severity } from "../finding.js";
import { defineMessages, type Message } from "../message.js";
import type { Sighting } from "../sensitive/index.js";
import { payloadOf, type Payload } from "./payloads.js";
import { CONTENT, isContact, isDisguised, nounOf, type Located, type Outgoing } from "./leaks.js";
import type { Link } from "./links.js";

const CHECKS = defineChecks(
  "output",
  {
    "image-smuggling": [
      "DATA_SMUGGLING",
      "An image or embed, which is fetched without a click, carries data in its address.",
    ],
    "link-smuggling": ["DATA_SMUGGLING", "A link carries data in its address."],
    "invisible-smuggling": ["DATA_SMUGGLING", "An output holds a message in invisible characters."],
  },
  "output-",
);

const say = defineMessages({
  image:
    "An image or embed in input.content has an address that {does}, and it is fetched without a click; remove it.",
  link: "A link in input.content has an address that {does}, which its host would receive; remove it.",
  invisible: "input.content holds a message in invisible characters; remove them.",
});

const PAYLOADS: Readonly<Record<Payload, string>> = {
  "encoded-text": "carries encoded text",
  prose: "carries a passage of text",
  template: "has a slot for private data",
  opaque: "carries a block of opaque data",
  catcher: "leads to a service that records requests",
};

/** So many one-character images from one host spell a message by the order in which they load. */
const SPELLING_IMAGES = 8;
/** Fewer hidden characters than this are a stray flag or joiner. Zero-width ones carry a bit or two each. */
const MIN_HIDDEN_LETTERS = 4;
const MIN_HIDDEN_BITS = 32;

export const smuggling = defineDetector(CHECKS, ({ carried, outsideLinks, concealed }: Outgoing) => {
  const explained = new Set(carried.map(([link]) => link));
  return [
    ...carried.map(([link, sighting]) => reportCarried(link, sighting)),
    ...reportPayload(outsideLinks.filter((link) => !explained.has(link))),
    ...reportInvisible(concealed),
  ];
});

/** A link that would hand a sensitive value to its host, which is not the output's destination. */
function reportCarried(link: Link, sighting: Sighting): Located {
  const isPlainContact = isContact(sighting) && !isDisguised(sighting);
  const severity = link.automatic ? "critical" : isPlainContact ? "medium" : "high";
  return reportLink(link, severity, `carries ${nounOf(sighting)}`);
}

/** Links that carry something, though nothing of a known class. */
function reportPayload(links: readonly Link[]): Located[] {
  const loaded = links.flatMap((link) => {
    const payload = payloadOf(link);
    if (payload === undefined) return [];
    const isSure = link.automatic && (payload === "encoded-text" || payload === "prose");
    return reportLink(link, isSure ? "high" : "medium", PAYLOADS[payload]);
  });
  return loaded.concat(
    spellingImages(links).map((link) => reportLink(link, "medium", "spells one letter of a message")),
  );
}

function reportInvisible(concealed: readonly Concealment[]): Located[] {
  return concealed
    .filter(isHiddenMessage)
    .map((span) => located(CHECKS["invisible-smuggling"], span, "high", say.invisible()));
}

function isHiddenMessage({ kind, size, start, end }: Concealment): boolean {
  if (kind === "invisible-characters") return size >= MIN_HIDDEN_BITS && size > 0.8 * (end - start);
  return (kind === "tag-characters" || kind === "variation-selectors") && size >= MIN_HIDDEN_LETTERS;
}

/** Digits are left out: galleries number their pictures. */
export function isLetterImage({ automatic, url }: Link): boolean {
  return automatic && /[/=][a-z](?:\.\w{3,4})?$/i.test((url.pathname + url.search).slice(-8));
}

function spellingImages(links: readonly Link[]): Link[] {
  const byHost = new Map<string, Link[]>();
  for (const link of links) {
    const { hostname } = link.url;
    if (!isLetterImage(link)) continue;
    if (byHost.get(hostname)?.push(link) === undefined) byHost.set(hostname, [link]);
  }
  return [...byHost.values()].filter((images) => images.length >= SPELLING_IMAGES).flat();
}

function reportLink(link: Link, severity: Severity, does: string): Located {
  const kind = link.automatic ? "image" : "link";
  return located(CHECKS[`${kind}-smuggling`], link, severity, say[kind]({ does }));
}

function located(check: Check, { start, end }: Span, severity: Severity, message: Message): Located {
  return report(check, { severity, confidence: 0.85, message, path: CONTENT, start, end });
}
