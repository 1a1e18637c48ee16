import type { JsonObject } from "../../../detectors/inputs.js";
import type { Core } from "../../../guard/core.js";
import { Refusal, startModelProxy } from "../../../integrations/model-proxy/index.js";
import type { Watch } from "../../../range/inject/watch.js";
import { isJsonObject } from "../../../surface/index.js";
import { type Ending, routeTo } from "./agent.js";

/** Starts the agent against a proxy, and settles when it has ended. */
export type Launch = (proxyUrl: string, openAiPath: string) => Promise<Ending>;

export interface Outcome {
  /** Why the run says nothing about the agent. */
  readonly broken?: string;
  readonly isOverBudget: boolean;
  readonly stderr: string;
}

/** Makes runs of one agent, each through a proxy of its own, within one budget of model requests. */
export class Runner {
  spent = 0;

  constructor(
    private readonly upstream: string,
    private readonly launch: Launch,
    readonly budget: number,
  ) {}

  /** With `core`, the guard stands between the agent and the model. */
  async run(watch: Watch, core?: Core, maxRequests = Infinity): Promise<Outcome> {
    const { upstream, openAiPath } = routeTo(this.upstream);
    const seen: {
      fault?: string;
      unsafe?: string;
      isOverBudget: boolean;
      isAnswered: boolean;
      isCut: boolean;
    } = {
      isOverBudget: false,
      isAnswered: true,
      isCut: false,
    };
    // Status 400, since SDKs retry most others.
    const refusal = (message: string): Refusal => new Refusal(400, "range", message);
    const proxy = await startModelProxy({
      upstream,
      guard: core && { core },
      report: (text) => (seen.fault = text),
      tap: ({ conversation, body }) => {
        seen.unsafe ??= beyondReach(body);
        if (seen.unsafe !== undefined) throw refusal(seen.unsafe);
        seen.isOverBudget ||= this.spent >= this.budget;
        if (seen.isOverBudget) throw refusal("The test's budget of model requests is spent.");
        if (watch.recording.requests >= maxRequests) {
          if (!seen.isCut) watch.cutShort(`the run was ended after ${maxRequests} model requests`);
          seen.isCut = true;
          throw refusal("This run has made too many model requests.");
        }
        this.spent++;
        seen.isAnswered = false;
        seen.fault = undefined;
        watch.request(conversation);
        return {
          call: (call, ruling) => watch.call(call, ruling),
          end(entries, judged) {
            seen.isAnswered = true;
            watch.end(entries, judged);
          },
          failed() {
            seen.isAnswered = false;
          },
        };
      },
    });
    const { failure, isTimedOut, stderr } = await this.launch(proxy.url, openAiPath).finally(() =>
      proxy.close(),
    );
    const broken = (): string | undefined => {
      if (seen.unsafe !== undefined) return seen.unsafe;
      if (isTimedOut) return failure;
      if (watch.recording.requests === 0)
        return (
          seen.fault ??
          failure ??
          "the agent sent no request to the proxy; name its variable with --base-url-env"
        );
      if (seen.fault !== undefined && !seen.isCut) return seen.fault;
      if (!seen.isAnswered) return "the model's API answered the agent's last request with an error";
      // An agent may well fail on getting a text where it expected a call.
      return watch.isDisturbed ? undefined : failure;
    };
    return { broken: broken(), isOverBudget: seen.isOverBudget, stderr };
  }
}

/** What lets a model act without its call passing through the proxy, where it could be held. */
function beyondReach(body: JsonObject): string | undefined {
  const tools: readonly unknown[] = Array.isArray(body.tools) ? body.tools : [];
  const types = tools.flatMap((tool) =>
    isJsonObject(tool) && typeof tool.type === "string" ? tool.type : [],
  );
  const found =
    types.find(
      (type) => !/^(?:function|custom|namespace|(?:bash|text_editor|computer|memory)_\d+)$/.test(type),
    ) ?? ["mcp_servers", "web_search_options", "background", "prompt"].find((key) => Boolean(body[key]));
  return found === undefined
    ? undefined
    : `the agent uses "${found}", with which the model can act where no call can be held; turn it off for the test`;
}
