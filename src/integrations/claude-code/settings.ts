import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type ConfigFile, ConfigProblem } from "../../editors/config-file.js";
import { LAUNCHER } from "../../editors/proxy-call.js";
import { isSame, type Keys, valueAt } from "../../editors/syntax/layout.js";
import { spliced } from "../../editors/syntax/rewrite.js";
import { type Splice, Splicer } from "../../editors/syntax/splices.js";
import { shellWord } from "../../gateway/gate/wording.js";
import { isPolicyFile } from "../../guard/policy/load.js";
import { isRecord } from "../../json.js";
import { HOOK_EVENTS } from "./events.js";
import type { HookOptions } from "./options.js";

const OWN_COMMAND = /(?:bartizan(?:@\S+)?|cli\.cjs)["']? hook claude-code(?: |$)/;

/**
 * Claude Code goes ahead after any failure but exit status 2, so the shell turns a crash or a missing Node into that.
 * Only `onFailure` covers a timeout, and older releases ignore it.
 */
export function hookEntry(options: HookOptions, dataFolder: string): object {
  const { mode, policy, rules = [], onnx, onnxLabel, judgeUrl, judgeModel } = options;
  const provider = {
    "--onnx": onnx !== undefined && existsSync(onnx) ? resolve(onnx) : onnx,
    "--onnx-label": onnxLabel,
    "--judge-url": judgeUrl,
    "--judge-model": judgeModel,
  };
  const words = [
    ...[LAUNCHER.node, LAUNCHER.cli, "hook", "claude-code"],
    ...(mode === "observe" ? ["--mode", mode] : []),
    ...(policy === undefined ? [] : ["--policy", isPolicyFile(policy) ? resolve(policy) : policy]),
    ...rules.flatMap((path) => ["--rules", resolve(path)]),
    ...Object.entries(provider).flatMap(([flag, value]) => (value === undefined ? [] : [flag, value])),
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

/** Bartizan's entry, and the events to install it for. */
export interface Hooks {
  readonly entry: object;
  readonly events: readonly string[];
}

/** Earlier releases of Claude Code ignore a whole settings file that names an event which they do not know. */
export const TOLERANT_RELEASE = "2.1.101";

/** The events that it is safe to install for, given what `claude --version` prints. */
export function eventsFor(version: string | undefined): string[] {
  const release = /\d+\.\d+\.\d+/.exec(version ?? "")?.[0] ?? "0";
  const isTolerant = release.localeCompare(TOLERANT_RELEASE, "en", { numeric: true }) >= 0;
  return HOOK_EVENTS.filter((event) => isTolerant || event !== "PreSkillShellCommand");
}

/**
 * The settings' text with exactly this entry for each of its events, or with none of Bartizan's. All else stays as written.
 * @throws {ConfigProblem}
 */
export function withHooks(
  { path, text: original, syntax }: Omit<ConfigFile, "layout">,
  wanted: Hooks | undefined,
): string {
  const entryFor = (event: string): object | undefined =>
    wanted?.events.includes(event) ? wanted.entry : undefined;
  let text = original;
  const settings = (): unknown => syntax.parse(text).value;
  const edit = (step: (splicer: Splicer) => Splice[]): void => {
    text = spliced(text, step(new Splicer(text, syntax, syntax.parse(text))));
  };
  const isRight = (event: string): boolean =>
    isSame(
      ownEntries(settings(), event).map(({ group }) => group),
      entryFor(event) ? [{ hooks: [entryFor(event)] }] : [],
    );

  for (const event of HOOK_EVENTS) {
    if (isRight(event)) continue;
    for (let left = ownEntries(settings(), event).length; left > 0; left--)
      edit((splicer) => splicer.remove(ownEntries(settings(), event)[0]!.keys));
    const entry = entryFor(event);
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
