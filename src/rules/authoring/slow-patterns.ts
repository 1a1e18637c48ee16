import { type AST, RegExpParser, visitRegExpAST } from "@eslint-community/regexpp";
import { type Pattern, PatternCompiler } from "../../match/compile/index.js";
import { Budget, Matcher } from "../../match/index.js";

const STRESS_LENGTH = 4096;
/** Ordinary text takes about five steps a character, for the whole pack. */
const SLOW_STEPS = 50;

/** Why a pattern is slow, if it is: here, or in the backtracking engines of others who may run the rule. */
export function slownessOf(pattern: Pattern): string | undefined {
  const tree = new RegExpParser({ ecmaVersion: 2024 }).parsePattern(pattern.source, 0, undefined, {
    unicode: pattern.flags.includes("u"),
  });
  if (hasNestedRepeat(tree))
    return "repeats a repetition without limit, which is slow: a backtracking engine can take exponential time";

  const compiler = new PatternCompiler();
  compiler.add(pattern);
  const matcher = new Matcher(compiler.tables());
  // Its own words get a text past the literal filter, and the padding then keeps it from ending.
  const words = pattern.source.replace(/\\./g, " ").match(/[a-z]{2,}/gi) ?? [];
  const lead = [...new Set(words)].reverse().join(" ");
  for (const padding of ["a", " ", "a ", "1", ...words.slice(0, 2).map((word) => `${word} `)]) {
    const text = `${lead}\n${padding.repeat(STRESS_LENGTH / padding.length)}`;
    const budget = new Budget(2 * SLOW_STEPS * text.length);
    if (matcher.search(text, { budget }).unfinished.length > 0)
      return `is slow: it takes over ${SLOW_STEPS} steps a character on a run of "${padding}", which can leave a text unchecked`;
  }
  return compiler.hasUnfiltered && !pattern.source.startsWith("^")
    ? "is slow: it needs no fixed word, so it is tried at every position of every text"
    : undefined;
}

/** Finds `(a+)+` and `(\w+\s*)*`: a loop of which one pass can be nothing but another loop. */
function hasNestedRepeat(tree: AST.Pattern): boolean {
  const isOptional = (node: AST.Element): boolean =>
    node.type === "Assertion" || (node.type === "Quantifier" && node.min === 0);
  const canBeLoop = (node: AST.Element): boolean => {
    if (node.type === "Quantifier") return node.max === Infinity || canBeLoop(node.element);
    if (node.type !== "Group" && node.type !== "CapturingGroup") return false;
    return node.alternatives.some(({ elements }) =>
      elements.some((one) => canBeLoop(one) && elements.every((other) => other === one || isOptional(other))),
    );
  };
  let isFound = false;
  visitRegExpAST(tree, {
    onQuantifierEnter({ max, element }) {
      isFound ||= max === Infinity && canBeLoop(element);
    },
  });
  return isFound;
}
