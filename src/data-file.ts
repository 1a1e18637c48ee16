import { closeSync, fstatSync, openSync, readSync } from "node:fs";

/** Both kinds of data file name their version within this many bytes. */
const OPENING = 256;

const openFiles = new FinalizationRegistry<number>(closeSync);

/**
 * A large file of the package, read in parts as they are needed. It stays open, so an upgrade that replaces the
 * file does not disturb a running process.
 */
export class DataFile {
  readonly size: number;
  private readonly descriptor: number;
  private readonly opening: Buffer;

  /** `kind` completes the message "… is not a complete Bartizan …". */
  constructor(
    private readonly path: string,
    private readonly kind: string,
  ) {
    this.descriptor = openSync(path, "r");
    openFiles.register(this, this.descriptor);
    this.size = fstatSync(this.descriptor).size;
    this.opening = this.read(0, Math.min(OPENING, this.size));
  }

  damaged(): Error {
    return new Error(`${this.path} is not a complete Bartizan ${this.kind}`);
  }

  /** The bytes begin their own `ArrayBuffer`, so any typed array can view them. */
  read(position: number, length: number): Buffer {
    if (position + length > this.size) throw this.damaged();
    const bytes = Buffer.allocUnsafeSlow(length);
    this.readInto(bytes, 0, position, length);
    return bytes;
  }

  readInto(target: Uint8Array, offset: number, position: number, length: number): void {
    if (readSync(this.descriptor, target, offset, length, position) < length) throw this.damaged();
  }

  /** @throws if another version has been written over the open file, as its parts would not fit those read before. */
  assertUnchanged(): void {
    if (!this.read(0, this.opening.length).equals(this.opening))
      throw new Error(`${this.path} was overwritten while it was in use: restart Bartizan`);
  }
}
