import { resolve } from "node:path";
import { type ConfigFile, ConfigProblem } from "../../editors/config-file.js";
import { LAUNCHER } from "../../editors/proxy-call.js";
import { isSame, type Keys, valueAt } from "../../editors/syntax/layout.js";
import { spliced } from "../../editors/syntax/rewrite.js";
import { type Splice, Splicer } from "../../editors/syntax/splices.js";
import { shellWord } from "../../gateway/gate/wording.js";
import { isPolicyFile } from "../../guard/policy/load.js";
import { HOOK_EVENTS, isRecord } from "./events.js";
import type { HookOptions } from "./options.js";

const OWN_COMMAND = /(?:bartizan(?:@\S+)?|cli\.cjs)["']? hook claude-code(?: |$)/;

/**
 * Claude Code goes ahead after any failure but exit status 2, so the shell turns a crash or a missing Node into that.
 * Only `onFailure` covers a timeout, and older releases ignore it.
 */
export function hookEntry({ mode, policy, rules = [] }: HookOptions, dataFolder: string): object {
  const words = [
    ...[LAUNCHER.node, LAUNCHER.cli, "hook", "claude-code"],
    ...(mode === "observe" ? ["--mode", mode] : []),
    ...(policy === undefined ? [] : ["--policy", isPolicyFile(policy) ? resolve(policy) : policy]),
    ...rules.flatMap((path) => ["--rules", resolve(path)]),
  ];
  const command = `BARTIZAN_DATA_DIR=${shellWord(dataFolder)} ${words.map(shellWord).join(" ")}`;
  return mode === "observe"
    ? { type: "command", command, timeout: 60 }
    : { type: "command", command: `${command} || exit 2`, timeout: 60, onFailure: "block" };
}

/** Bartizan's entries among an event's hooks, each with the keys of what goes when it is taken out. */
export function ownEntries(
  settings: unknown,
  event: string,
): { keys: Keys; entry: unknown; group: unknown }[] {
  const listAt = (keys: Keys): unknown[] => {
    const list = valueAt(settings, keys);
    return Array.isArray(list) ? list : [];
  };
  const groups = listAt(["hooks", event]);
  return groups.flatMap((group, at) => {
    const entries = listAt(["hooks", event, at, "hooks"]);
    return entries.flatMap((entry, index) => {
      if (!isRecord(entry) || typeof entry.command !== "string" || !OWN_COMMAND.test(entry.command))
        return [];
      const sizes = [
        entries.length,
        groups.length,
        Object.keys(valueAt(settings, ["hooks"]) as object).length,
      ];
      // A list or an object that held nothing else goes with it.
      const length = [5, 3, 2][sizes.findIndex((size) => size > 1)] ?? 1;
      return { keys: ["hooks", event, at, "hooks", index].slice(0, length), entry, group };
    });
  });
}

/**
 * The settings' text with exactly this entry for each event, or with none of Bartizan's. All else stays as written.
 * @throws {ConfigProblem}
 */
export function withHooks(
  { path, text: original, syntax }: Omit<ConfigFile, "layout">,
  entry: object | undefined,
): string {
  let text = original;
  const settings = (): unknown => syntax.parse(text).value;
  const edit = (step: (splicer: Splicer) => Splice[]): void => {
    text = spliced(text, step(new Splicer(text, syntax, syntax.parse(text))));
  };
  const isRight = (event: string): boolean =>
    isSame(
      ownEntries(settings(), event).map(({ group }) => group),
      entry ? [{ hooks: [entry] }] : [],
    );

  for (const event of HOOK_EVENTS) {
    if (isRight(event)) continue;
    for (let left = ownEntries(settings(), event).length; left > 0; left--)
      edit((splicer) => splicer.remove(ownEntries(settings(), event)[0]!.keys));
    if (!entry) continue;
    const [hooks, groups] = [valueAt(settings(), ["hooks"]), valueAt(settings(), ["hooks", event])];
    if ((hooks !== undefined && !isRecord(hooks)) || (groups !== undefined && !Array.isArray(groups)))
      throw new ConfigProblem(path, `"hooks" must be an object, and its "${event}" a list`);
    const group = { hooks: [entry] };
    if (groups) edit((splicer) => splicer.prepend(["hooks", event], [group]));
    else if (hooks) edit((splicer) => splicer.add(["hooks", event], [group]));
    else edit((splicer) => splicer.add(["hooks"], { [event]: [group] }));
  }
  if (!HOOK_EVENTS.every(isRight))
    throw new ConfigProblem(path, "cannot be edited safely; check it for a key that is written twice");
  return text;
}
