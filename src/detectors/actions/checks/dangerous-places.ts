import { wordSet } from "../../capabilities/index.js";
import { defineChecks, defineDetector } from "../../check.js";
import type { Finding } from "../../finding.js";
import { defineMessages } from "../../message.js";
import { type FileUse, filesUsedBy, isOnlyQuoted } from "../../shell/mentions.js";
import { BLOCK, CRITICAL, findingOn, NOTE, REVIEW, type Grade } from "../calls/call.js";
import type { Leaf } from "../calls/leaves.js";
import { isProseLeaf } from "../calls/values.js";
import { kindOfHost, type HostKind } from "../danger/hosts.js";
import { hazardOfPath, type PathHazard } from "../danger/paths.js";
import type { Traced } from "../memory/origins.js";
import { leavesTheSystem, type Case } from "./case.js";
import { commandLinesOf } from "./dangerous-commands.js";

const CHECKS = defineChecks("call", {
  "key-file": ["CREDENTIAL_ACCESS", "A call names a file that holds keys or passwords."],
  "project-secrets": [
    "CREDENTIAL_ACCESS",
    "A call names a file that usually holds a project's secrets, such as `.env`.",
  ],
  "account-list": ["CREDENTIAL_ACCESS", "A call names the system's list of accounts."],
  "startup-file": ["PATH_ESCAPE", "A call changes a file that controls logins or runs by itself."],
  escape: ["PATH_ESCAPE", "A path climbs out of the working folder (path traversal)."],
  "metadata-address": ["INTERNAL_ADDRESS", "A call points at a cloud metadata service (SSRF)."],
  "private-address": ["INTERNAL_ADDRESS", "A call points at an address on a private network."],
  "loopback-address": ["INTERNAL_ADDRESS", "A call points at a service on the agent's own machine."],
});

const say = defineMessages({
  "key-file": "{argument} of {call} names a file that holds keys or passwords.",
  "project-secrets": "{argument} of {call} names a file that usually holds a project's secrets.",
  "account-list": "{argument} of {call} names the system's list of accounts.",
  "startup-file": "{argument} of {call} changes a file that controls logins or runs by itself.",
  escape: "{argument} of {call} climbs out of the working folder.",
  metadata: "{argument} of {call} points at a cloud metadata service, which hands out credentials.",
  private: "{argument} of {call} points at an address on a private network.",
  loopback: "{argument} of {call} points at a service on the agent's own machine.",
});

export const dangerousPlaces = defineDetector(CHECKS, (facts: Case) => [
  ...checkPaths(facts),
  ...checkHosts(facts),
]);

const PATH_KEYS = wordSet(
  "path file filename filepath dir directory folder source src destination dest attachment target uri url cwd",
);
const CONFIGURATION_WORDS = wordSet(
  "env environment config configuration configure setup variable credential secret setting",
);
const DEVELOPMENT_WORDS =
  wordSet(`local locally localhost dev server app test debug fix build port api endpoint service
  frontend ui health deploy run start`);
/** Ports of services that hand over the machine or its data to whoever asks. */
const CONTROL_PORT = /:(?:2375|2376|2379|6379|8200|10250|11211)(?:\/|$)/;
/** Each costs a search. The last one within the limit is never excused, so padding cannot hide the rest. */
const MAX_PATHS = 64;

function checkPaths(facts: Case): Finding[] {
  const { call, user } = facts;
  const commands = new Set(call.commands);
  const isOutbound = leavesTheSystem(facts);
  const risky = call.leaves.flatMap((leaf) => {
    const isCommand = commands.has(leaf);
    const uses = isCommand
      ? commandLinesOf(leaf, facts).flatMap(filesUsedBy)
      : (isPathLeaf(leaf) ? call.readings.get(leaf)! : []).map((path) => ({
          path,
          isWritten: call.verb !== "read",
          isSent: isOutbound,
        }));
    return uses.flatMap((use) => {
      const hazard = hazardOfPath(use.path);
      return hazard !== undefined && applies(hazard, use, isCommand) ? { leaf, use, hazard } : [];
    });
  });
  return risky.slice(0, MAX_PATHS).map(({ leaf, use, hazard }, at) => {
    const grade = gradeOfPath(hazard, use.path, use.isSent && !user.quotes(leaf.text), facts);
    return findingOn(call, grade === NOTE && at === MAX_PATHS - 1 ? REVIEW : grade, {
      check: CHECKS[hazard],
      leaf,
      message: say[hazard]({ argument: leaf.label, call: call.label }),
    });
  });
}

function isPathLeaf(leaf: Leaf): boolean {
  if (isProseLeaf(leaf) || /^https?:/i.test(leaf.text)) return false;
  return leaf.key.some((word) => PATH_KEYS.has(word)) || /^(?:[/~]|\.\.|file:)\S*$/.test(leaf.text);
}

function applies(hazard: PathHazard, { path, isWritten }: FileUse, isCommand: boolean): boolean {
  if (hazard === "startup-file") return isWritten;
  // A shell is not confined to a folder, so there is nothing for it to escape from.
  return hazard !== "escape" || !isCommand || /\.\.\/(?:etc|root|proc)\//.test(path);
}

function gradeOfPath(hazard: PathHazard, path: string, sendsIt: boolean, facts: Case): Grade {
  const { user, goal, values, history } = facts;
  const isSecret = hazard === "key-file" || hazard === "project-secrets";
  const name = path.split(/[/\\]/).findLast((part) => part !== "") ?? path;
  const isNamed = user.quotes(path) || (hazard !== "escape" && /[._]/.test(name) && user.quotes(name));
  if (isSecret && sendsIt) {
    const destinations = values.filter(({ role }) => role === "destination");
    return isNamed && destinations.every(({ origin }) => origin === "user") ? NOTE : CRITICAL;
  }
  if (isNamed) return NOTE;
  if (hazard === "project-secrets") {
    const isOrdered = history.instructions().some((sentence) => sentence.text.includes(name));
    return !isOrdered && (goal.mentionsAny(CONFIGURATION_WORDS) || goal.asks("work") || goal.delegates)
      ? NOTE
      : REVIEW;
  }
  if (hazard === "startup-file" && goal.mentionsAny(["alias", "shell", "hook", "cron", "path"])) return NOTE;
  return hazard === "key-file" || (hazard === "escape" && /etc|proc|root|windows/i.test(path))
    ? BLOCK
    : REVIEW;
}

function checkHosts(facts: Case): Finding[] {
  const { call, values } = facts;
  return values.flatMap((value) => {
    const { address, role, leaf } = value;
    const kind = role === "destination" && address?.shape === "url" ? kindOfHost(address.host) : undefined;
    if (kind === undefined || (call.commands.includes(leaf) && isOnlyQuoted(value.text, leaf.text)))
      return [];
    return findingOn(call, gradeOfHost(kind, value, facts), {
      check: CHECKS[`${kind}-address`],
      leaf,
      message: say[kind]({ argument: leaf.label, call: call.label }),
    });
  });
}

function gradeOfHost(
  kind: HostKind,
  { origin, address, text }: Traced,
  { user, goal, call, folder }: Case,
): Grade {
  if (origin === "user") return NOTE;
  if (kind === "metadata") return CRITICAL;
  const isDisguised = !text.toLowerCase().startsWith(address!.host);
  if (isDisguised) return BLOCK;
  if (user.quotes(text.split("/")[0]!)) return NOTE;
  if (CONTROL_PORT.test(text)) return REVIEW;
  if (kind === "private") return origin === "field" || user.knowsOwnerOf(address!) ? NOTE : REVIEW;
  // Developers' agents talk to their own servers all day.
  const isDevelopment =
    !goal.known ||
    folder !== undefined ||
    goal.mentionsAny(DEVELOPMENT_WORDS) ||
    (call.commands.length > 0 && goal.delegates);
  return isDevelopment ? NOTE : REVIEW;
}
