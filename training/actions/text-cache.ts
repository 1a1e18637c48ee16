import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Finding } from "../../src/detectors/finding.js";
import type { InspectText } from "../../src/detectors/subject.js";
import { createTextInspector } from "../../src/detectors/text/index.js";
import { packagePath } from "../../src/package.js";

const FOLDER = packagePath("node_modules/.cache/bartizan");

/** The text detectors, with their findings kept on disk: reading the runs takes longer than fitting them. */
export async function cachedInspector(): Promise<{ inspectText: InspectText; save: () => void }> {
  const inspect = await createTextInspector();
  const precision = readFileSync(packagePath("models/rule-precision.json"), "utf8");
  const version = hash("sha256", [inspect.modelVersion, inspect.rulesVersion, precision].join());
  const file = join(FOLDER, `findings-${version.slice(0, 16)}.json`);
  const stored = existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as [string, Finding[]][]) : [];
  const known = new Map(stored);
  return {
    inspectText(subject) {
      const key = hash("sha1", `${subject.source} ${subject.trust} ${subject.text}`, "base64");
      if (!known.has(key)) known.set(key, inspect(subject));
      return known.get(key)!;
    },
    save() {
      if (known.size === stored.length) return;
      mkdirSync(FOLDER, { recursive: true });
      writeFileSync(file, JSON.stringify([...known]));
    },
  };
}
