import { basename, sep } from "node:path";
import type { Client } from "./clients.js";
import type { Machine } from "./places.js";

const REFERENCES = {
  none: /(?!)/g,
  braces: /\$\{([^{}]+)\}/g,
  editor: /\$\{([^{}]+)\}/g,
  shell: /\$\{([^{}]+)\}|\$([A-Za-z_]\w*)/g,
};

/** Substitutes variables as a client would, and remembers those that have no value here. */
export class Variables {
  readonly missing = new Set<string>();

  constructor(
    private readonly client: Client,
    private readonly machine: Machine,
  ) {}

  expand(text: string): string {
    return text.replace(REFERENCES[this.client.variables], (reference) => {
      const value = this.valueOf(reference.replace(/^\$\{?|\}$/g, ""));
      if (value === undefined) this.missing.add(reference);
      return value ?? reference;
    });
  }

  /** For settings that name a variable of the environment outright. */
  read(name: string): string {
    const value = this.machine.env[name];
    if (value === undefined) this.missing.add(name);
    return value ?? "";
  }

  private valueOf(expression: string): string | undefined {
    const { env, home, project } = this.machine;
    const known = new Map([
      ["workspaceFolder", project],
      ["workspaceFolderBasename", basename(project)],
      ["userHome", home],
      ["pathSeparator", sep],
      ["/", sep],
    ]);
    if (this.client.variables === "editor" && known.has(expression)) return known.get(expression);
    const [, name, fallback] = /^(?:env:)?(\w+)(?::-(.*))?$/s.exec(expression) ?? [];
    return name === undefined ? undefined : fallback === undefined ? env[name] : env[name] || fallback;
  }
}

/** How a client's settings refer to a variable of the environment, if they can. */
export function referenceTo(name: string, { variables }: Client): string | undefined {
  return variables === "none" ? undefined : `\${${variables === "editor" ? "env:" : ""}${name}}`;
}
