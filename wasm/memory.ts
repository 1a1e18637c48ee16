// A module's memory is a stack. What lasts is allocated first, and `keep` marks its end. Everything after that
// belongs to one text, and `release` frees it all at once.

/** An array of integers at an address. It has no length, and its indexes are not checked. */
export type Words = StaticArray<i32>;

const CACHE_LINE: usize = 64;
const PAGE_BITS = 16;
/** Growing is slow, so it takes a quarter more than it must, and at least this many pages. */
const SPARE_PAGES = 16;

let top: usize = __heap_base;
let kept: usize = __heap_base;

/** Memory that is allocated before the first `release` is zeroed. Later it holds what the last text left. */
export function allocate(bytes: i32): usize {
  const start = (top + CACHE_LINE - 1) & ~(CACHE_LINE - 1);
  const end = u64(start) + u64(u32(bytes));
  const missing = i32(end >> PAGE_BITS) + 1 - memory.size();
  if (missing > 0 && memory.grow(missing + max(memory.size() >> 2, SPARE_PAGES)) < 0) unreachable();
  top = usize(end);
  return start;
}

export function keep(): void {
  kept = top;
}

export function release(): void {
  top = kept;
}

export function wordsAt(address: usize): Words {
  return changetype<Words>(address);
}

export function allocateWords(count: i32): Words {
  return wordsAt(allocate(count << 2));
}

/** A copy of a full array of `count` words, with as much room again. */
export function doubled(words: Words, count: i32): Words {
  if (count >= 1 << 28) unreachable();
  const larger = allocate(count << 3);
  memory.copy(larger, changetype<usize>(words), count << 2);
  return wordsAt(larger);
}

export function fill(words: Words, from: i32, to: i32, value: i32): void {
  for (let index = from; index < to; index++) words[index] = value;
}
