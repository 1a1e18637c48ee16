import { readFileSync } from "node:fs";
import { packagePath } from "./package.js";

// Node has this global, but TypeScript declares it only for browsers.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { readonly exports: unknown };
};

/** The build compiles `wasm/<name>/index.ts` for each. */
export const KERNELS = ["match", "tokenizer", "network"] as const;
export type KernelName = (typeof KERNELS)[number];

export function kernelPath(name: KernelName): string {
  return packagePath(`dist/data/${name}.wasm`);
}

interface Allocator {
  readonly memory: { readonly buffer: ArrayBuffer };
  allocate(bytes: number): number;
}

const modules: Partial<Record<KernelName, object>> = {};

function instantiate(name: KernelName, host: object): unknown {
  if (!("WebAssembly" in globalThis))
    throw new Error("Bartizan needs WebAssembly: start Node without --jitless.");
  const module = (modules[name] ??= new WebAssembly.Module(readFileSync(kernelPath(name))));
  try {
    return new WebAssembly.Instance(module, { host }).exports;
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new Error(
      "There is no address space for WebAssembly. Raise `ulimit -v`, or set NODE_OPTIONS=--disable-wasm-trap-handler.",
      { cause },
    );
  }
}

/** An instance of one of the package's WebAssembly modules, with a memory of its own. */
export class Kernel<Exports> {
  readonly exports: Exports & Allocator;
  private view: Buffer = Buffer.alloc(0);

  /** `host` holds the functions that the module's `host.ts` declares. */
  constructor(name: KernelName, host: object) {
    this.exports = instantiate(name, host) as Exports & Allocator;
  }

  /** The module's memory. A call that makes it grow empties every view of it, so keep none across a call. */
  get bytes(): Buffer {
    if (this.view.length === 0) this.view = Buffer.from(this.exports.memory.buffer);
    return this.view;
  }

  /** Copies arrays into the module's memory, end to end, and returns the address of the first. */
  copy(...arrays: readonly ArrayBufferView[]): number {
    const start = this.exports.allocate(arrays.reduce((sum, array) => sum + array.byteLength, 0));
    let address = start;
    for (const { buffer, byteOffset, byteLength } of arrays) {
      this.bytes.set(new Uint8Array(buffer, byteOffset, byteLength), address);
      address += byteLength;
    }
    return start;
  }
}
