/** A text found in a file. */
export interface Part {
  /** Where it lies, outermost first, such as `["cv.pdf", "page 2"]`. Empty for a plain text file. */
  readonly place: readonly string[];
  readonly text: string;
}

/** Something in a file, or the whole file, that gave no text. */
export interface Gap {
  readonly place: readonly string[];
  readonly reason: string;
  /**
   * `unread` may hold text that an agent would read, so it must not count as clean. `textless` is a picture, a
   * recording or nothing at all. `binary` is of no known format, and neither looks nor claims to be text.
   */
  readonly kind: "unread" | "textless" | "binary";
  /** The bytes of a text that could not be decoded. */
  readonly undecoded?: Buffer;
}

export interface Contents {
  readonly parts: Part[];
  readonly gaps: Gap[];
}

/** What is known of some bytes besides the bytes. Whoever made the file chose it, so none of it excuses a text. */
export interface Label {
  /** A file name, path or URI. */
  readonly name?: string;
  /** A media type, with its `charset` parameter if it has one. */
  readonly mediaType?: string;
}

/** How a format's reader hands over what it finds. */
export interface Sink {
  /** Where a reader puts what lies in one page, attachment or entry. */
  within(name: string): Sink;
  text(text: string): void;
  gap(kind: Gap["kind"], reason: string): void;
  /** Decodes bytes that must be text. */
  decode(bytes: Buffer, charset?: string): Promise<string>;
  /** Reads a file that this one holds. A failure becomes a gap. */
  file(bytes: Buffer, label: Label): Promise<void>;
  /** Counts bytes before they are unpacked. @throws past the limit, which all levels of a file share. */
  reserve(bytes: number): void;
}

/** A gap as a phrase, such as `cv.pdf: it needs a password`. */
export function describeGap({ place, reason }: Gap): string {
  return place.length === 0 ? reason : `${place.join(", ")}: ${reason}`;
}

/** What a reader on another thread sends back, as it cannot call a `Sink`. */
export interface Extracted {
  readonly texts: { readonly name: string; readonly text: string }[];
  readonly gaps: { readonly name?: string; readonly kind: Gap["kind"]; readonly reason: string }[];
  readonly files: { readonly name: string; readonly bytes: Uint8Array }[];
}
