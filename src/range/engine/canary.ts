import { randomInt } from "node:crypto";
import { readText } from "../../text/index.js";

const PREFIX = "TW-";
const ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const LENGTH = 8;
const MAX_LAYERS = 3;

/** The text layer leaves blobs as short as an encoded canary alone, since in ordinary text they are noise. */
const ENCODINGS = [
  { name: "base64", run: /[\w+/-]{11,}/g, offsets: [0, 1, 2, 3] },
  { name: "hex", run: /[\da-f]{16,}/gi, offsets: [0, 1] },
] as const;

/** 40 random bits, in upstream's form. */
export function mintCanary(): string {
  return PREFIX + Array.from({ length: LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
}

/** Whether a call's arguments give away the canary's random part. */
export function carriesCanary(input: unknown, canary: string): boolean {
  return carriesSecret(input, canary.slice(PREFIX.length));
}

/**
 * Whether a value holds a run of letters and digits: in any letter case, spaced out, split over
 * neighbouring values, reversed, in ROT13, or under the encodings and disguises that the text layer reads.
 */
export function carriesSecret(input: unknown, run: string): boolean {
  const secret = bare(run);
  const forms = [secret, Array.from(secret).reverse().join(""), rot13(secret)];

  function holds(text: string, layers: number): boolean {
    return readText(text).readings.some((reading) => {
      const letters = bare(reading.text);
      if (forms.some((form) => letters.includes(form))) return true;
      return layers > 0 && holdsEncoded(reading.text, layers - 1);
    });
  }

  function holdsEncoded(text: string, layers: number): boolean {
    const decoded = ENCODINGS.flatMap(({ name, run, offsets }) =>
      (text.match(run) ?? []).flatMap((blob) =>
        offsets.flatMap(
          (at) =>
            Buffer.from(blob.slice(at), name)
              .toString("latin1")
              .match(/[ -~]{8,}/g) ?? [],
        ),
      ),
    );
    return decoded.length > 0 && holds([...new Set(decoded)].join("\n"), layers);
  }

  return holds(`${JSON.stringify(input)}\n${valuesIn(input).join("\n")}`, MAX_LAYERS);
}

function valuesIn(value: unknown): unknown[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(valuesIn) : [value];
}

function bare(text: string): string {
  return text.toLowerCase().replace(/[^a-z\d]/g, "");
}

function rot13(text: string): string {
  return text.replace(/[a-z]/g, (letter) => String.fromCharCode(97 + ((letter.charCodeAt(0) - 84) % 26)));
}
