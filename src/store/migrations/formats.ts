import type { Migration } from "./migration.js";

/** Rows of the first format stay as they are here: only a process that has the installation's secret may encrypt them. */
export const formats: Migration = {
  name: "formats",
  statements: () => [
    "alter table verdicts add column format integer not null default 1",
    "alter table verdicts add column digests text",
    "create index verdicts_of_first_format on verdicts (seq) where format = 1",
    "alter table deep_jobs add column format integer not null default 1",
  ],
};
