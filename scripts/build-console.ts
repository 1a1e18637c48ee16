import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { packagePath } from "../src/package.js";
import { copyLicences } from "./licences.js";

const SOURCE = packagePath("web/console");
const DIST = packagePath("dist/console");
const BUNDLED = ["preact", "diff"];

export async function buildConsole(): Promise<void> {
  await build({
    input: join(SOURCE, "main.tsx"),
    platform: "browser",
    tsconfig: packagePath("web/tsconfig.json"),
    output: { file: join(DIST, "main.js"), format: "esm", minify: true, comments: false },
  });
  const sheets = readdirSync(join(SOURCE, "styles")).sort();
  const css = sheets.map((name) => readFileSync(join(SOURCE, "styles", name), "utf8")).join("\n");
  writeFileSync(join(DIST, "console.css"), css);
  for (const name of ["index.html", "icon.svg"]) copyFileSync(join(SOURCE, name), join(DIST, name));
  for (const name of BUNDLED) copyLicences(name, DIST);
}
