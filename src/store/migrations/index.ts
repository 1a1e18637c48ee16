import { formats } from "./formats.js";
import { gateway } from "./gateway.js";
import { keyPolicies } from "./key-policies.js";
import { links } from "./links.js";
import type { Migration } from "./migration.js";
import { oauth } from "./oauth.js";
import { range } from "./range.js";
import { sealed } from "./sealed.js";
import { service } from "./service.js";
import { verdicts } from "./verdicts.js";

/** In the order in which they run. Add a new one at the end, and its tables to `../tables.ts`. */
export const MIGRATIONS: readonly Migration[] = [
  verdicts,
  service,
  range,
  gateway,
  sealed,
  links,
  formats,
  keyPolicies,
  oauth,
];
