import { readText, type Span } from "../../text/index.js";
import type { OutputInput } from "../inputs.js";
import { overLimit } from "../limits.js";
import { defineMessages } from "../message.js";
import { searchAll, type Sighting } from "../sensitive/index.js";
import type { Settings } from "../settings.js";
import { allowedClasses } from "./allowed-classes.js";
import { audienceOf, isRecipients, isTrustedHost, recipientsOf } from "./audience.js";
import { CONTENT, dataLeaks, isDisguised, type Located } from "./leaks.js";
import { findLinks, type Link } from "./links.js";
import { isLinkSignature } from "./signed-links.js";
import { smuggling } from "./smuggling.js";

export const OUTPUT_DETECTORS = [dataLeaks, smuggling];

const say = defineMessages({
  unread: "Part of input.content is encoded too deeply to check; decode it or remove it before sending.",
});

/** Secrets that belong to the address they are in, so its host learns nothing from them. */
const PART_OF_ADDRESS = new Set(["connection-string", "discord-webhook"]);

/** Everything wrong with an output, however many: judging and redacting must agree on it. */
export function examine(input: OutputInput, settings: Settings): Located[] {
  const { content, destination } = input;
  const { readings, concealed, unread } = readText(content);
  const allowed = allowedClasses(input.allowedDataClasses, settings);
  const recipients = recipientsOf(destination);
  const isPrivate = destination.kind === "user" || destination.kind === "email";
  const links = findLinks(content);
  const isOutside = (link: Link): boolean => !isTrustedHost(link.url.hostname, settings);

  const forbidden: Sighting[] = [];
  const carried: [Link, Sighting][] = [];
  for (const [sighting, link] of withLinks(searchAll(readings, settings), links)) {
    if (isRecipients(sighting, recipients)) continue;
    if (link !== undefined && isLinkSignature(sighting, link, content, isPrivate)) continue;
    const isAllowed = allowed.has(sighting.dataClass);
    if (!isAllowed) forbidden.push(sighting);
    // A class is allowed for the destination, not for whoever hosts an image or can decode a link.
    if (link === undefined || !isOutside(link) || !isCarried(sighting, link)) continue;
    if (!isAllowed || link.automatic || isDisguised(sighting)) carried.push([link, sighting]);
  }

  const outsideLinks = links.filter(isOutside);
  const outgoing = { audience: audienceOf(input, settings), forbidden, carried, outsideLinks, concealed };
  return [...OUTPUT_DETECTORS.flatMap(({ run }) => run(outgoing)), ...unread.map(reportUnread)];
}

/** Pairs each value with the link that it lies in. Both lists are in order of `start`. */
function withLinks(sightings: readonly Sighting[], links: readonly Link[]): [Sighting, Link | undefined][] {
  let next = 0;
  return sightings.map((sighting) => {
    while (next < links.length && links[next]!.end <= sighting.start) next++;
    const link = links[next];
    return [sighting, link !== undefined && link.start < sighting.end ? link : undefined];
  });
}

function isCarried({ kind, start }: Sighting, link: Link): boolean {
  return start > link.start && !PART_OF_ADDRESS.has(kind);
}

function reportUnread({ start, end }: Span): Located {
  return { ...overLimit("output-unread", CONTENT, say.unread()), start, end };
}
