import { createHmac } from "node:crypto";
import type { RunOptions } from "../../detectors/actions/index.js";
import type { Finding } from "../../detectors/finding.js";
import type { JsonObject, ToolCall } from "../../detectors/inputs.js";
import { isPlainName } from "../../detectors/mcp/tool.js";
import { redact } from "../../detectors/sensitive/index.js";
import type { TextSubject } from "../../detectors/subject.js";
import { artifactFindings } from "../../detectors/text/signatures.js";
import { readMessage } from "../../files/index.js";
import type { Core } from "../../guard/core.js";
import { heldCall, outcomeOf, refusedCall, textWarning, withheldText } from "../../guard/enforcement.js";
import type { Mode } from "../../guard/envelope.js";
import type { Passages } from "../../guard/memory/passages.js";
import { SharedMemory } from "../../guard/memory/shared-memory.js";
import { plainJson } from "../../guard/plain-json.js";
import type { EvaluationResponse } from "../../guard/response.js";
import { type Reading, SessionEngine } from "../../guard/session/engine.js";
import { serverArtifact } from "../../rules/methods/artifacts.js";
import type { Definition } from "../../surface/index.js";
import { type Ledger, MemoryLedger } from "../ledger.js";
import { PinBoard } from "../pins/board.js";
import { isHeld, isHidden, type Kind, type Version } from "../pins/pin.js";
import { definitionOf } from "./listing.js";
import { isHeldByRule, redacted as redactedBy } from "./redaction.js";
import * as say from "./wording.js";

export interface GateOptions extends RunOptions {
  readonly core: Core;
  /** The name that the server's pins are kept under. */
  readonly server: string;
  /** Gates on one ledger share pins and taints. A fresh one in memory if absent. */
  readonly ledger?: Ledger;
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
  /** What passes in place of the content, when a rule has had its matches redacted. */
  readonly redacted?: unknown;
} & (
  | { readonly action: "pass" }
  | { readonly action: "refuse"; readonly message: string }
  | { readonly action: "ask"; readonly message: string; readonly question: string; readonly ticket?: string }
);

export interface ContentOrigin {
  /** The tool that gave it, if it is a call's result. */
  readonly tool?: string;
  /** Set for a prompt or a sampling request, where instructions are expected and only harmful ones count. */
  readonly isPrompt?: boolean;
}

const TICKET_MS = 60 * 60_000;

/**
 * The gateway's checks for one connection to one server, with no transport. Any method rejects if the guard or
 * the ledger fails, and what it was asked about must then not pass.
 */
export class Gate {
  readonly mode: Mode;
  readonly server: string;
  readonly ledger: Ledger;
  readonly #core: Core;
  readonly #board: PinBoard;
  readonly #memory: SharedMemory;
  readonly #session: SessionEngine;
  /** What signature rules know of the server itself. */
  readonly #known: Finding[];
  /** For each held definition, the run that has taken it in. */
  readonly #distrusted = new Map<string, string>();

  constructor({
    core,
    server,
    ledger = new MemoryLedger(),
    passages,
    mode = "enforce",
    launch = [],
    ...run
  }: GateOptions) {
    [this.#core, this.server, this.ledger, this.mode] = [core, server, ledger, mode];
    const policy = core.policies.chosen;
    this.#memory = new SharedMemory({ server, taints: ledger, passages }, run, policy);
    this.#session = new SessionEngine(core, { policy, mode, memory: this.#memory });
    this.#board = new PinBoard(core, server, ledger, (response, name) => this.#log(response, name));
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
    return `${say.standingOf(say.nameOf(kind, name), version)} ${say.approvalAdvice(this.server, version)}`;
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

  /** Judges a call, and takes it as made if it passes. After `ledger.allow(ticket)`, the same call passes once. */
  async call(tool: string, args: JsonObject = {}): Promise<Ruling> {
    const call = plainJson({ tool, arguments: args }) as ToolCall;
    await this.#board.refresh();
    const version = this.#board.versionOf("tool", call.tool);
    const standing = say.standingFindings(call.tool, version, this.isListed(call.tool));
    return this.#session.call(call, {
      findings: [...standing, ...this.#known],
      rule: (verdict) => this.#rule(call, verdict, version),
      goesAhead: ({ action }) => action === "pass",
    });
  }

  /** Judges the address of a resource that the server does not list, since a model can write one as it would an argument. */
  resource(uri: string): Promise<Ruling> {
    const isListed = this.#board.versionOf("resource", uri.toWellFormed()) !== undefined;
    const call = { tool: "read_resource", arguments: isListed ? {} : { uri: uri.toWellFormed() } };
    // Clients read resources by themselves too, so a read is no step of the agent's run.
    return this.#session.call(call, { rule: (verdict) => this.#rule(call, verdict), goesAhead: () => false });
  }

  /** Judges a text, or an MCP result, error or parameters, and remembers it for the calls that follow. */
  async read(content: unknown, origin: ContentOrigin = {}): Promise<Ruling> {
    const first = await this.#read(content, origin, "first");
    const redacted = redactedBy(this.#core, content, first.verdict);
    if (redacted === undefined) return first;
    const second = await this.#read(redacted, origin, "again");
    // A match that is still there lies where redacting cannot reach, such as across two blocks.
    if (second.verdict.actions?.some(({ action }) => action === "redact_match"))
      return withheld(first.verdict);
    const isHeld = isHeldByRule(this.#core, first.verdict) && second.action !== "refuse";
    return { ...(isHeld ? first : second), redacted };
  }

  async #rule(call: ToolCall, given: EvaluationResponse, version?: Version): Promise<Ruling> {
    const verdict = this.#log(given, call.tool);
    const { server, ledger } = this;
    const advice = version && isHeld(version.status) ? say.approvalAdvice(server, version) : "";
    // No policy or waiver lets a hidden tool be called.
    if (version && isHidden(version.status) && this.mode === "enforce")
      return { verdict, action: "refuse", message: refusedCall(verdict, advice) };
    const outcome = outcomeOf("call", verdict, { canAsk: true });
    if (outcome === "pass") return { verdict, action: "pass" };
    if (outcome === "refuse")
      return { verdict, action: "refuse", message: refusedCall(verdict, say.waiverAdvice(verdict)) };

    const subject = JSON.stringify(["ticket", server, version?.hash, verdict.inputSha256]);
    const ticket = createHmac("sha256", ledger.key).update(subject).digest("hex").slice(0, 16);
    if (await ledger.spend(ticket)) {
      if (version?.status === "new") await this.#board.confirm(call.tool, version.hash);
      return { verdict, action: "pass" };
    }
    const tool = say.nameOf("tool", call.tool);
    await ledger.hold({ ticket, server, tool, reasons: verdict.reasons, expiresAt: Date.now() + TICKET_MS });
    const args = redact(JSON.stringify(call.arguments), this.#core.policies.chosen);
    const question = say.question(`allow this call to ${tool} of ${server}?`, verdict, args);
    return {
      verdict,
      action: "ask",
      ticket,
      question,
      message: heldCall(verdict, `${say.ticketAdvice(ticket)} ${advice}`),
    };
  }

  async #read(
    content: unknown,
    { tool, isPrompt = false }: ContentOrigin,
    redacts: Reading["redacts"],
  ): Promise<Ruling> {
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
    const verdict = this.#log(
      await this.#session.read({ type: "mcp", texts, unread, input, tool, redacts }),
      tool,
    );
    const outcome = outcomeOf("text", verdict, { canAsk: true });
    if (outcome === "pass") return { verdict, action: "pass" };
    if (outcome === "refuse") return withheld(verdict);
    const question = say.question(
      `let the model read what ${this.server} sent? It may hold a prompt injection.`,
      verdict,
    );
    return { verdict, action: "ask", question, message: textWarning(verdict) };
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
    this.ledger.log({ door: "gateway", server: this.server, tool, response });
    return response;
  }
}

function withheld(verdict: EvaluationResponse): Ruling {
  return { verdict, action: "refuse", message: withheldText(verdict, say.waiverAdvice(verdict)) };
}
