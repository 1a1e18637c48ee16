/** The lower-case words of an identifier in snake, kebab, dotted or camel case. */
export function wordsOfName(name: string): string[] {
  return name
    .replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => word !== "");
}

/** English only, and wrong for some words. That is harmless, as both sides of a comparison pass through it. */
export function singular(word: string): string {
  if (word.length <= 3 || !word.endsWith("s") || /(?:ss|us|is)$/.test(word)) return word;
  if (word.endsWith("ies")) return `${word.slice(0, -3)}y`;
  return /(?:ss|sh|ch|x)es$/.test(word) ? word.slice(0, -2) : word.slice(0, -1);
}

/** A list written as words with white space between them. */
export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Turns tables such as `{group: "word word"}` into the groups of each word, in the order written. */
export function groupsByWord<Group extends string>(
  ...tables: readonly Readonly<Partial<Record<Group, string>>>[]
): ReadonlyMap<string, readonly Group[]> {
  const groups = new Map<string, Group[]>();
  for (const [group, list] of tables.flatMap((table) => Object.entries(table) as [Group, string][])) {
    for (const word of wordSet(list)) groups.set(word, [...(groups.get(word) ?? []), group]);
  }
  return groups;
}
