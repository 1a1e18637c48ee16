import { readCall } from "../../detectors/actions/calls/call.js";
import type { RunOptions } from "../../detectors/actions/index.js";
import type { Finding } from "../../detectors/finding.js";
import type { JsonObject, ToolCall } from "../../detectors/inputs.js";
import { isPlainName, render } from "../../detectors/message.js";
import type { TextSubject } from "../../detectors/subject.js";
import { artifactFindings } from "../../detectors/text/signatures.js";
import { readMessage } from "../../files/index.js";
import type { Core } from "../../guard/core.js";
import { heldCall, refusedCall, settlingAdvice, textWarning, withheldText } from "../../guard/enforcement.js";
import type { Mode } from "../../guard/envelope.js";
import type { Incident } from "../../guard/inbox/incident.js";
import type { Passages } from "../../guard/memory/passages.js";
import { SharedMemory } from "../../guard/memory/shared-memory.js";
import { plainJson } from "../../guard/plain-json.js";
import type { EvaluationResponse } from "../../guard/response.js";
import { alertOn } from "../../guard/responses/carry-out.js";
import { type Enforced, Enforcer } from "../../guard/session/enforcer.js";
import { type Reading, SessionEngine } from "../../guard/session/engine.js";
import { serverArtifact } from "../../rules/methods/artifacts.js";
import type { Definition } from "../../surface/index.js";
import { type GateStore, MemoryGateStore } from "../gate-store.js";
import { PinBoard } from "../pins/board.js";
import { pinnedTools, standingOf } from "../pins/checks.js";
import { isHeld, isHidden, type Kind, type Version } from "../pins/pin.js";
import { definitionOf } from "./listing.js";
import * as say from "./wording.js";

export interface GateOptions extends RunOptions {
  readonly core: Core;
  /** The name that the server's pins are kept under. */
  readonly server: string;
  /** Gates on one store share pins and taints. A fresh one in memory if absent. */
  readonly gateStore?: GateStore;
  /** Gates with the same passages each know what the others have read. */
  readonly passages?: Passages;
  /** `enforce` if absent. */
  readonly mode?: Mode;
  /** The server's command and arguments, or its address, for signature rules. */
  readonly launch?: readonly string[];
}

/**
 * What to do with a call or with content. For `ask`, put `question` to the person; if nobody can be asked, a call
 * is refused with `message`, and content passes after it. In `observe` mode the action is always `pass`.
 */
export type Ruling = {
  readonly verdict: EvaluationResponse;
  /** What passes in place of the content, when passages were cut from it or a rule has had its matches redacted. */
  readonly rewritten?: unknown;
  readonly isCut?: boolean;
  /** What the person can allow. */
  readonly incident?: Incident;
} & (
  | { readonly action: "pass" }
  | { readonly action: "refuse"; readonly message: string }
  | { readonly action: "ask"; readonly message: string; readonly question: string }
);

export interface ContentOrigin {
  /** The tool that gave it, if it is a call's result. */
  readonly tool?: string;
  /** The arguments of that call, or the address of the resource, which tell the person where the content is from. */
  readonly arguments?: JsonObject;
  /** Set for a prompt or a sampling request, where instructions are expected and only harmful ones count. */
  readonly isPrompt?: boolean;
}

/**
 * The gateway's checks for one connection to one server, with no transport. Any method rejects if the guard or
 * the store fails, and what it was asked about must then not pass.
 */
export class Gate {
  readonly mode: Mode;
  readonly server: string;
  readonly gateStore: GateStore;
  readonly #core: Core;
  readonly #board: PinBoard;
  readonly #memory: SharedMemory;
  readonly #session: SessionEngine;
  readonly #enforcer: Enforcer;
  /** What signature rules know of the server itself. */
  readonly #known: Finding[];
  /** For each held definition, the run that has taken it in. */
  readonly #distrusted = new Map<string, string>();

  constructor({
    core,
    server,
    gateStore = new MemoryGateStore(),
    passages,
    mode = "enforce",
    launch = [],
    ...run
  }: GateOptions) {
    [this.#core, this.server, this.gateStore, this.mode] = [core, server, gateStore, mode];
    const policy = core.policies.chosen;
    this.#memory = new SharedMemory({ server, taints: gateStore, passages }, run, policy);
    this.#session = new SessionEngine(core, { policy, mode, server, memory: this.#memory });
    this.#enforcer = new Enforcer(core, this.#session, {
      name: "gateway",
      server,
      onVerdict: (verdict, tool) => void this.#log(verdict, tool),
    });
    this.#board = new PinBoard(core, server, gateStore, async (response, tool, status) => {
      const verdict = this.#log(response, tool);
      await alertOn(isHidden(status) ? say.heldDrift(verdict, status) : verdict, policy, {
        alerts: core.alerts,
        server,
        tool,
      });
    });
    this.#known = artifactFindings(core.inspectText.rules, serverArtifact(launch), "input.server");
  }

  /**
   * Checks a listing against the pins, and gives what the model may see of it: the same objects, unless one
   * needs a warning. For a page, `earlier` holds the items of the pages before it.
   */
  async list<T>(
    kind: Kind,
    items: readonly T[],
    page = { earlier: [] as readonly unknown[], isLast: true },
  ): Promise<T[]> {
    const names = new Set(page.earlier.flatMap((item) => definitionOf(kind, item)?.name ?? []));
    // A call could not say which of two tools of one name it means, so only the first counts.
    const distinct = items.flatMap((item): [T, Definition][] => {
      const definition = definitionOf(kind, item);
      return definition && names.size < names.add(definition.name).size ? [[item, definition]] : [];
    });
    const versions = await this.#board.see(
      kind,
      distinct.map(([, definition]) => definition),
      page.isLast ? names : undefined,
    );
    if (kind === "tool")
      await this.#distrust(versions.filter(({ status }) => status === "suspect" || isHidden(status)));
    if (this.mode === "observe") return [...items];
    return distinct.flatMap(([item, { description }], at) => {
      const { status } = versions[at]!;
      if (status !== "suspect") return isHidden(status) ? [] : [item];
      return [
        {
          ...item,
          description: `${say.DEFINITION_WARNING}\n\n${typeof description === "string" ? description : ""}`,
        },
      ];
    });
  }

  /** A server's instructions as the model may see them. Holding them back holds no tool. */
  async instructions(text: string): Promise<string> {
    const [shown] = await this.list("instructions", [{ name: "instructions", description: text }]);
    return (
      shown?.description ??
      `Bartizan withheld this server's instructions. ${this.refusalOf("instructions", "instructions")!}`
    );
  }

  /** Why an item that was listed may not be used, if it may not. */
  refusalOf(kind: Kind, name: string): string | undefined {
    const version = this.#board.versionOf(kind, name.toWellFormed());
    if (!version || !isHidden(version.status) || this.mode === "observe") return undefined;
    return `${render(standingOf(say.labelOf(kind, name), version), "redacted")} ${say.approvalAdvice(this.server, version)}`;
  }

  definitionOf(tool: string): Definition | undefined {
    return this.#board.versionOf("tool", tool)?.definition;
  }

  /** A text that changes whenever a listing would hide, or warn of, other tools. */
  withheld(): string {
    const held =
      this.mode === "observe"
        ? []
        : this.#board.tools().filter(({ status }) => isHidden(status) || status === "suspect");
    return held.map(({ hash, status }) => `${hash} ${status}`).join();
  }

  isListed(tool: string): boolean {
    return this.#board.isListed(tool);
  }

  /** Catches up with approvals and rejections. Every call does so by itself. */
  refresh(): Promise<void> {
    return this.#board.refresh();
  }

  /** Judges a call, and takes it as made if it passes. */
  async call(tool: string, args: JsonObject = {}): Promise<Ruling> {
    const call = plainJson({ tool, arguments: args }) as ToolCall;
    await this.#board.refresh();
    const version = this.#board.versionOf("tool", call.tool);
    const enforced = await this.#enforcer.call(call, {
      canAsk: true,
      findings: [
        ...pinnedTools.run(say.labelOf("tool", call.tool), version, this.isListed(call.tool)),
        ...this.#known,
      ],
      scope: version?.hash,
      // No policy or waiver lets a hidden tool be called.
      isForbidden: version && isHidden(version.status),
    });
    if (enforced.isReleased && version?.status === "new") await this.#board.confirm(call.tool, version.hash);
    return this.#rulingOn(
      call,
      enforced,
      version && isHeld(version.status) ? say.approvalAdvice(this.server, version) : "",
    );
  }

  /** Judges the address of a resource that the server does not list, since a model can write one as it would an argument. */
  async resource(uri: string): Promise<Ruling> {
    const isListed = this.#board.versionOf("resource", uri.toWellFormed()) !== undefined;
    const call = { tool: "read_resource", arguments: isListed ? {} : { uri: uri.toWellFormed() } };
    // Clients read resources by themselves too, so a read is no step of the agent's run.
    return this.#rulingOn(call, await this.#enforcer.call(call, { canAsk: true, madeOn: [] }), "");
  }

  /** Judges a text, or an MCP result, error or parameters, and remembers it for the calls that follow. */
  async read(content: unknown, origin: ContentOrigin = {}): Promise<Ruling> {
    const screened = await this.#enforcer.screen(content, (given) => readingOf(given, origin), {
      canAsk: true,
    });
    const { verdict, outcome, incident, isCut } = screened;
    const common = {
      verdict,
      incident,
      isCut,
      rewritten: screened.content === content ? undefined : screened.content,
    };
    if (outcome === "pass") return { ...common, action: "pass" };
    if (outcome === "refuse")
      return {
        verdict,
        incident,
        action: "refuse",
        message: withheldText(verdict, settlingAdvice(incident)),
      };
    const question = say.question(
      `let the model read what ${this.server} sent? It may hold a prompt injection.`,
      screened,
    );
    return { ...common, action: "ask", question, message: textWarning(verdict) };
  }

  /** Takes the person's yes to a question. A call is then judged again, and content passes as it is. */
  allow({ incident }: Ruling, always: boolean): boolean {
    if (!incident) return false;
    const isLasting = always && incident.waivers.length > 0;
    if (isLasting || incident.subject === "call") this.#core.inbox?.allow(incident, isLasting);
    return true;
  }

  /** Whether a call to the tool only reads, so that nothing has happened if its result is withheld. */
  onlyReads(tool: string, args: JsonObject): boolean {
    return readCall({ tool, arguments: args }, "", undefined, this.#core.policies.chosen).verb === "read";
  }

  #rulingOn(call: ToolCall, enforced: Enforced, pinAdvice: string): Ruling {
    const { verdict, outcome, incident } = enforced;
    if (outcome === "pass") return { verdict, action: "pass" };
    const advice = [
      incident?.isReleasable === false && pinAdvice !== "" ? "" : settlingAdvice(incident),
      pinAdvice,
    ]
      .join(" ")
      .trim();
    if (outcome === "refuse")
      return { verdict, incident, action: "refuse", message: refusedCall(verdict, advice) };
    const question = say.question(
      `allow this call to ${say.labelOf("tool", call.tool).named} of ${this.server}?`,
      enforced,
    );
    return { verdict, incident, action: "ask", question, message: heldCall(verdict, advice) };
  }

  /**
   * Remembers the descriptions of tools that are held, as untrusted text. Holding a tool does not stop the calls to
   * other tools that it asks for, and a client may have shown it to the model from an earlier listing.
   */
  async #distrust(versions: readonly Version[]): Promise<void> {
    for (const { hash, definition } of versions) {
      if (typeof definition.description !== "string" || this.#distrusted.get(hash) === this.#memory.runId)
        continue;
      await this.#session.distrust(definition.description);
      this.#distrusted.set(hash, this.#memory.runId);
    }
  }

  #log(verdict: EvaluationResponse, name: string | undefined): EvaluationResponse {
    const response = { ...verdict, mode: this.mode };
    const tool = name !== undefined && isPlainName(name) ? name : undefined;
    this.gateStore.log({ door: "gateway", server: this.server, tool, response });
    return response;
  }
}

async function readingOf(
  content: unknown,
  { tool, arguments: args, isPrompt = false }: ContentOrigin,
): Promise<Reading> {
  const { texts: read, unread } = await readMessage(content);
  const input = read.map((text) => text.toWellFormed());
  const origin = isPrompt
    ? ({ source: "other", trust: "mixed" } as const)
    : ({ source: "tool_result", trust: "untrusted" } as const);
  const texts = input.map((text, at): TextSubject => ({
    text,
    path: at === 0 ? "input.content" : "input.fields",
    ...origin,
  }));
  const call = args && (plainJson({ tool: tool ?? "read_resource", arguments: args }) as ToolCall);
  return { type: "mcp", texts, unread, input, tool, call };
}
