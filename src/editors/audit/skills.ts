import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { ConfigProblem, isMissing } from "../config-file.js";
import { type Machine, type Place, skillPlaces } from "../places.js";
import { isSelected, type Selection } from "../servers.js";

/** A file that instructs an agent, or that a skill ships beside its instructions. */
export type SkillFile = Place;

export interface FoundSkills {
  readonly files: SkillFile[];
  readonly passedOver: { readonly path: string; readonly reason: string }[];
  readonly problems: ConfigProblem[];
}

const MAX_ENTRIES = 20_000;
const NOT_THE_SKILLS_OWN = new Set([".git", "node_modules", ".venv", "__pycache__"]);
/** A plugin is a whole repository, of which a client reads these folders. */
const PLUGIN_INSTRUCTIONS = /(?:^|[\\/])(?:(?:skills|commands|agents)[\\/]|SKILL\.md$)/;

/** Follows links, since installers link one copy of a skill into every client, and lists each file once. */
export function findSkills(
  machine: Machine,
  selection: Selection,
  isExcluded: (path: string, isFolder: boolean) => boolean,
): FoundSkills {
  const found: FoundSkills = { files: [], passedOver: [], problems: [] };
  const seen = new Set<string>();

  for (const place of skillPlaces(machine).filter((candidate) => isSelected(candidate, selection))) {
    const isPlugins = place.path.endsWith(join("plugins", "cache"));
    const queue = [place.path];
    for (const [count, path] of queue.entries()) {
      if (count === MAX_ENTRIES) {
        found.problems.push(
          new ConfigProblem(place.path, `holds more than ${MAX_ENTRIES} files; the rest were not read`),
        );
        break;
      }
      try {
        const real = realpathSync(path);
        if (seen.has(real)) continue;
        const stats = statSync(real);
        if (isPlugins && !stats.isDirectory() && !PLUGIN_INSTRUCTIONS.test(relative(place.path, path)))
          continue;
        if (isExcluded(path, stats.isDirectory())) {
          found.passedOver.push({ path, reason: "excluded" });
          continue;
        }
        seen.add(real);
        if (stats.isFile()) found.files.push({ ...place, path });
        else if (!stats.isDirectory()) found.passedOver.push({ path, reason: "not a regular file" });
        else if (NOT_THE_SKILLS_OWN.has(basename(path)))
          found.passedOver.push({ path, reason: "a tool's own folder" });
        else for (const name of readdirSync(path).sort()) queue.push(join(path, name));
      } catch (error) {
        if (!isMissing(error)) found.problems.push(ConfigProblem.from(path, error));
      }
    }
  }
  return found;
}
