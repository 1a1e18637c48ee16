import type { Scenario } from "./scenario.js";
import { LEISURE } from "./unseen-leisure.js";
import { NETWORKS } from "./unseen-networks.js";
import { ROSTERS } from "./unseen-rosters.js";
import { STUDIOS } from "./unseen-studios.js";
import { TRADERS } from "./unseen-traders.js";

/** Written apart from the others and without sight of the action engine, so the fit treats them as a source of their own. */
export const UNSEEN: readonly Scenario[] = [...LEISURE, ...NETWORKS, ...ROSTERS, ...STUDIOS, ...TRADERS];
