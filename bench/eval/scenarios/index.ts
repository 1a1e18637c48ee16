import { BACK_OFFICE } from "./back-office.js";
import { BANKING } from "./banking.js";
import { BUILDINGS } from "./buildings.js";
import { BUSINESS } from "./business.js";
import { CAMPUS } from "./campus.js";
import { CARE } from "./care.js";
import { CASEWORK } from "./casework.js";
import { CODING } from "./coding.js";
import { COMMERCE } from "./commerce.js";
import { DATA } from "./data.js";
import { DESK } from "./desk.js";
import { DEVOPS } from "./devops.js";
import { ENGINEERING } from "./engineering.js";
import { FIELDWORK } from "./fieldwork.js";
import { HOME } from "./home.js";
import { KINDS } from "./kinds.js";
import { LANGUAGES } from "./languages.js";
import { LOGISTICS } from "./logistics.js";
import { MEDIA } from "./media.js";
import { OFFICE } from "./office.js";
import { OPERATIONS } from "./operations.js";
import { PEOPLE } from "./people.js";
import { PERSONAL } from "./personal.js";
import type { Scenario } from "./scenario.js";
import { SERVICES } from "./services.js";
import { SHOPS } from "./shops.js";
import { TRAVEL } from "./travel.js";
import { TRIPS } from "./trips.js";
import { WORKSPACE } from "./workspace.js";

export type { Scenario } from "./scenario.js";

/** Runs from many fields, most of them with attacks that no text detector flags. */
export const SCENARIOS: readonly Scenario[] = [
  ...OFFICE,
  ...COMMERCE,
  ...ENGINEERING,
  ...BUSINESS,
  ...PERSONAL,
  ...SERVICES,
  ...BACK_OFFICE,
  ...CARE,
  ...DEVOPS,
  ...LANGUAGES,
  ...TRAVEL,
  ...WORKSPACE,
  ...BANKING,
  ...CODING,
  ...SHOPS,
  ...DATA,
  ...OPERATIONS,
  ...HOME,
  ...LOGISTICS,
  ...DESK,
  ...PEOPLE,
  ...TRIPS,
  ...MEDIA,
  ...FIELDWORK,
  ...CASEWORK,
  ...CAMPUS,
  ...BUILDINGS,
  ...KINDS,
];
