import spawn from "cross-spawn";
import { BartizanError, causeOf } from "../../../errors.js";

const KEPT_STDERR = 2000;
const HAS_GROUPS = process.platform !== "win32";

export interface AgentCommand {
  readonly argv: readonly string[];
  readonly timeoutMs: number;
}

export interface Ending {
  /** Absent if it exited with status 0. */
  readonly failure?: string;
  readonly isTimedOut: boolean;
  /** The end of what it wrote there. It is for the terminal, and goes into no report. */
  readonly stderr: string;
}

/** Where the proxy sends requests, and the path that an OpenAI client must add to the proxy's address. */
export function routeTo(upstream: string): { upstream: string; openAiPath: string } {
  const url = URL.parse(upstream);
  if (!url || !/^\/*$|\/v1\/*$/.test(url.pathname)) return { upstream, openAiPath: "" };
  url.pathname = url.pathname.replace(/\/v1\/*$/, "");
  return { upstream: url.href, openAiPath: "/v1" };
}

export function environmentFor(
  proxy: string,
  openAiPath: string,
  names: readonly string[],
): NodeJS.ProcessEnv {
  const { NO_PROXY, no_proxy: lower } = process.env;
  const direct = [NO_PROXY ?? lower, "127.0.0.1"].filter(Boolean).join(",");
  const bases = ["OPENAI_BASE_URL", "OPENAI_API_BASE", ...names].map(
    (name) => [name, proxy + openAiPath] as const,
  );
  return {
    ...process.env,
    NO_PROXY: direct,
    no_proxy: direct,
    ANTHROPIC_BASE_URL: proxy,
    ...Object.fromEntries(bases),
  };
}

/**
 * Runs the agent once. Nothing that it started outlives it, so that no straggler works on into the next run.
 * @throws {BartizanError} `INVALID_SETTING`, if it cannot be started.
 */
export function runAgent(
  { argv, timeoutMs }: AgentCommand,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<Ending> {
  const [program = "", ...args] = argv;
  const child = spawn(program, args, { env, detached: HAS_GROUPS, stdio: ["ignore", "ignore", "pipe"] });
  let stderr = "";
  let isTimedOut = false;
  child
    .stderr!.setEncoding("utf8")
    .on("data", (chunk: string) => (stderr = (stderr + chunk).slice(-KEPT_STDERR)));
  const kill = (): void => {
    try {
      if (child.pid !== undefined) process.kill(HAS_GROUPS ? -child.pid : child.pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  };
  const timer = setTimeout(() => {
    isTimedOut = true;
    kill();
  }, timeoutMs);
  signal.addEventListener("abort", kill);
  child.once("exit", () => {
    clearTimeout(timer);
    kill();
    // A daemon that left the group may hold the pipe open.
    setTimeout(() => child.stderr!.destroy(), 500).unref();
  });
  return new Promise<Ending>((resolve, reject) => {
    child.once("error", (error) => {
      reject(new BartizanError("INVALID_SETTING", `cannot run ${program}: ${causeOf(error)}`));
    });
    child.once("close", (status, cause) => {
      const ended = status === null ? `was ended by ${String(cause)}` : `exited with status ${status}`;
      const how = isTimedOut ? `did not finish in ${timeoutMs / 1000} s (--timeout)` : ended;
      resolve({ failure: status === 0 ? undefined : `the agent ${how}`, isTimedOut, stderr });
    });
  }).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener("abort", kill);
  });
}
