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

export function takeInventory(machine: Machine, selection: Selection): Inventory {
  const { servers, problems } = findServers(machine, selection);
  const isOfServersOnly = selection.config !== undefined || (selection.names ?? []).length > 0;
  const skills = isOfServersOnly
    ? { files: [], passedOver: [], problems: [] }
    : findSkills(machine, selection);
  return {
    servers: servers.map((server) => ({ ...server, packages: packagesOf(server.target) })),
    skills: skills.files,
    passedOver: skills.passedOver,
    problems: [...problems, ...skills.problems],
  };
}
