import { validateHeaderName, validateHeaderValue } from "node:http";
import type { Target } from "../../gateway/upstream/index.js";
import { invalid } from "./inputs.js";

export interface TargetOptions {
  readonly url?: string;
  readonly header?: readonly string[];
  readonly headerEnv?: readonly string[];
  readonly bearerEnv?: string;
}

export function checkName(name: string, label: string): void {
  if (!/^[^\p{C}-][^\p{C}]{0,127}$/u.test(name))
    throw invalid(`${label} must be 1 to 128 printable characters, and not start with -`);
}

/** No message repeats a URL or a header's value, as either may hold a credential. */
export function targetOf(
  [command, ...args]: readonly string[],
  { url, header = [], headerEnv = [], bearerEnv }: TargetOptions,
): Target {
  if (command && url === undefined) {
    if (header.length + headerEnv.length > 0 || bearerEnv !== undefined)
      throw invalid("headers go with --url; a command takes its settings from the environment");
    return { command, args };
  }
  if (url === undefined || command !== undefined)
    throw invalid("give either --url, or -- and the command that starts the server");
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ""))
    throw invalid("--url must start with http:// or https://");
  const headers = [
    ...header.map((text) => split(text, ":", '--header must look like "Name: value"')),
    ...headerEnv.map((text) => {
      const [name, variable] = split(text, "=", "--header-env must look like Name=VARIABLE");
      return [name, valueFor(name, variable)] as const;
    }),
  ];
  if (bearerEnv !== undefined)
    headers.push(["Authorization", `Bearer ${valueFor("Authorization", bearerEnv)}`]);
  return { url, headers: Object.fromEntries(headers.map(checked)) };
}

function valueFor(header: string, variable: string): string {
  const value = process.env[variable]?.trim();
  if (value) return value;
  throw invalid(`the header ${header} needs the environment variable ${variable}, which is not set`);
}

function split(text: string, separator: string, problem: string): readonly [string, string] {
  const at = text.indexOf(separator);
  if (at < 1) throw invalid(problem);
  return [text.slice(0, at).trim(), text.slice(at + 1).trim()];
}

function checked([name, value]: readonly [string, string]): [string, string] {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch {
    throw invalid("a header's name or value holds a character that HTTP does not allow");
  }
  return [name.toLowerCase(), value];
}
