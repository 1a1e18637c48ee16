import { createRequire } from "node:module";
import type Validator from "validator";
import { packagePath } from "../../package.js";

const require = createRequire(import.meta.url);

/** Together these libraries take longer to load than a check takes to run, and most texts need none. */
function onFirstUse<Library>(load: () => Library): () => Library {
  let library: Library | undefined;
  return () => (library ??= load());
}

export const secretlint = onFirstUse(
  () =>
    require("@secretlint/secretlint-rule-preset-recommend") as typeof import("@secretlint/secretlint-rule-preset-recommend"),
);
export const phoneNumbers = onFirstUse(
  () => require(packagePath("dist/libphonenumber.cjs")) as typeof import("libphonenumber-js/min"),
);
export const ibanTools = onFirstUse(() => require("ibantools") as typeof import("ibantools"));
export const domains = onFirstUse(() => require("tldts") as typeof import("tldts"));
export const checksums = onFirstUse(() => ({
  isLuhnNumber: require("validator/lib/isLuhnNumber") as (digits: string) => boolean,
  isAbaRouting: require("validator/lib/isAbaRouting") as typeof Validator.isAbaRouting,
  isIdentityCard: require("validator/lib/isIdentityCard") as typeof Validator.isIdentityCard,
  isTaxID: require("validator/lib/isTaxID") as typeof Validator.isTaxID,
}));
