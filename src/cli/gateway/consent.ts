import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { printable } from "../terminal.js";
import { invalid } from "./inputs.js";

interface ConsentOptions {
  readonly browser: boolean;
  readonly timeout: number;
  /** Ends the wait, as when the browser has come back by itself. */
  readonly signal: AbortSignal;
}

/**
 * Sends the user to the authorization server's page. A browser on another machine cannot reach our listener, so
 * this resolves if they paste the address that it was sent to. It rejects when the time is up.
 */
export function askConsent(
  server: string,
  page: URL,
  state: string,
  options: ConsentOptions,
): Promise<URLSearchParams> {
  const say = (text: string): void => void process.stderr.write(`${text}\n`);
  const scope = page.searchParams.get("scope");
  say(printable(`Signing in to ${server} at ${page.host}${scope ? `, for the scopes ${scope}` : ""}.`));
  say(`${options.browser ? "If no browser opens, open" : "Open"} this page:\n\n  ${page.href}\n`);
  say(
    "If the browser is on another machine, it ends at an address that does not load. Paste that address here.",
  );
  if (options.browser) openInBrowser(page);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(invalid(`the browser did not come back within ${options.timeout} s (--timeout)`));
    }, 1000 * options.timeout);
    const lines = createInterface({ input: process.stdin }).on("line", (line) => {
      const query = URL.parse(line.trim())?.searchParams;
      if (query?.get("state") === state) resolve(query);
      else if (line.trim() !== "") say("That is not the address that this sign-in ends at. Paste all of it.");
    });
    options.signal.addEventListener("abort", () => {
      clearTimeout(timer);
      lines.close();
      process.stdin.destroy();
    });
  });
}

/** No shell is involved, as the server wrote most of the address. */
function openInBrowser({ href }: URL): void {
  const system = { darwin: ["open"], win32: ["rundll32", "url.dll,FileProtocolHandler"] }[
    process.platform as string
  ] ?? ["xdg-open"];
  const [command, ...args] = process.env.BROWSER ? [process.env.BROWSER] : system;
  spawn(command!, [...args, href], { stdio: "ignore", detached: true })
    .on("error", () => undefined)
    .unref();
}
