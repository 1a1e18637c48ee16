import { isAbsolute } from "node:path";
import type { ConfigProblem } from "../config-file.js";
import type { Machine } from "../places.js";
import { findServers, type Selection, type Server } from "../servers.js";
import { packagesOf, type ServerPackage } from "./packages.js";
import { findSkills, type FoundSkills, type SkillFile } from "./skills.js";

export interface AuditedServer extends Server {
  /** Those of the server itself, also when it is behind the proxy. */
  readonly packages: readonly ServerPackage[];
}

/** Everything that an audit looks at. Taking it reads settings and folders, and starts nothing. */
export interface Inventory {
  readonly servers: readonly AuditedServer[];
  readonly skills: readonly SkillFile[];
  readonly passedOver: FoundSkills["passedOver"];
  readonly problems: readonly ConfigProblem[];
}

export function takeInventory(
  machine: Machine,
  selection: Selection,
  isExcluded: (path: string, isFolder?: boolean) => boolean = () => false,
): Inventory {
  const { servers, problems } = findServers(machine, selection);
  const isOfServersOnly = selection.config !== undefined || (selection.names ?? []).length > 0;
  const skills = isOfServersOnly
    ? { files: [], passedOver: [], problems: [] }
    : findSkills(machine, selection, isExcluded);
  const excluded = new Set(
    [...servers, ...problems].map(({ path }) => path).filter((path) => isAbsolute(path) && isExcluded(path)),
  );
  const isIncluded = ({ path }: { path: string }): boolean => !excluded.has(path);
  return {
    servers: servers.filter(isIncluded).map((server) => ({ ...server, packages: packagesOf(server.target) })),
    skills: skills.files,
    passedOver: [...[...excluded].map((path) => ({ path, reason: "excluded" })), ...skills.passedOver],
    problems: [...problems.filter(isIncluded), ...skills.problems],
  };
}
