import type { Migration } from "./migration.js";

export const oauth: Migration = {
  name: "oauth",
  statements: () => [
    "create table oauth_accounts (id text primary key, sealed text not null, leased_until bigint not null)",
  ],
};
