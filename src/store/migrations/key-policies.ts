import type { Migration } from "./migration.js";

export const keyPolicies: Migration = {
  name: "key-policies",
  statements: () => [
    "alter table api_keys add column policy text",
    "create table top_ups (slot text primary key, credits bigint not null, created_at bigint not null)",
    "create table write_probe (id integer primary key, filler text not null)",
  ],
};
