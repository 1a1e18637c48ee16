import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../src/package.js";

/** Puts a bundled package's licence files beside the bundle, named for the package. */
export function copyLicences(name: string, to = packagePath("dist")): void {
  const folder = packagePath(`node_modules/${name}`);
  const files = readdirSync(folder).filter((file) => /^license\b/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file`);
  for (const file of files) {
    const copy = file.replace(/^license(?:\.md)?/i, `${name.replace(/^@/, "").replace("/", "-")}.LICENSE`);
    copyFileSync(join(folder, file), join(to, copy));
  }
}
