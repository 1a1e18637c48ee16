import { defineChecks, defineDetector, report } from "../../detectors/check.js";
import type { Finding } from "../../detectors/finding.js";
import { overLimit } from "../../detectors/limits.js";
import { contentsOf, pathOf } from "../../detectors/mcp/fields.js";
import { inspectTools, MAX_TOOLS } from "../../detectors/mcp/index.js";
import { collisionsIn } from "../../detectors/mcp/names.js";
import { toolLabel } from "../../detectors/mcp/tool.js";
import { defineMessages } from "../../detectors/message.js";
import { causeOf } from "../../errors.js";
import type { Core } from "../../guard/core.js";
import { Reader } from "../../guard/reader.js";
import { signInOf } from "../entry.js";
import { isRefusal, launchOf } from "../launch.js";
import { accessTokenOf } from "../oauth.js";
import type { Machine } from "../places.js";
import { terminalPath } from "../search-path.js";
import { maskerOf } from "../secrets.js";
import type { Server } from "../servers.js";
import { accountKeyOf } from "../../gateway/oauth/authorizer.js";
import { type Snapshot, takeSnapshot } from "../../gateway/snapshot.js";
import { serverPath } from "./settings.js";

const CHECKS = defineChecks(
  "settings",
  {
    "shadowed-name": [
      "TOOL_NAME_COLLISION",
      "A tool's name repeats or imitates that of another server which the same client loads.",
    ],
  },
  "audit-",
);

const say = defineMessages({
  unread: 'The tools of "{server}" were not read: {cause}.',
  shadows: 'In {client}, {tool} of "{server}" {likeness} {otherTool} of "{otherServer}".',
});

/** What a server offers, or why that could not be read. */
export type Offer = Snapshot | string;

/** Runs the server's own command, not the proxy, which would hide the very tools that matter here. */
export async function readOffer(server: Server, machine: Machine, timeoutMs: number): Promise<Offer> {
  const { direct, target: written } = server;
  if (written.transport === "sse" || written.transport === "unknown")
    return "its transport is neither stdio nor Streamable HTTP";
  const signIn = written.transport === "http" ? signInOf(direct) : undefined;
  if (signIn) return signIn;
  try {
    const { target, missing } = launchOf(direct, server, terminalPath(machine), machine);
    if (missing.length > 0) return `${missing.join(", ")} has no value in this terminal`;
    const account = server.proxy && accountKeyOf(server.proxy.name, target);
    const token = account && (await accessTokenOf(account, machine));
    if (token === undefined || !("url" in target)) return await takeSnapshot(target, timeoutMs);
    return await takeSnapshot(
      { ...target, headers: { ...target.headers, authorization: `Bearer ${token}` } },
      timeoutMs,
    );
  } catch (error) {
    const cause = causeOf(error);
    return isRefusal(cause)
      ? "it wants another credential, or an OAuth sign-in (`bartizan protect`, then `bartizan login`)"
      : maskerOf(server.entry)(cause);
  }
}

/** Offsets are into the text that `textAt` gives for a finding's path. */
export async function inspectOffer(core: Core, server: Server, offer: Offer): Promise<Finding[]> {
  const path = serverPath(server);
  if (typeof offer === "string")
    return [overLimit("audit-unread", path, say.unread({ server: server.name, cause: offer }))];
  const settings = core.policies.chosen;
  const { tools, instructions: text } = offer;
  return new Reader(core, settings).run((inspectText) => [
    ...inspectTools(tools, `${path}.tools`, { inspectText, settings }),
    ...(text
      ? inspectText({ text, path: `${path}.instructions`, source: "tool_description", trust: "untrusted" })
      : []),
  ]);
}

/** The text in a server's offer that a finding's path names. */
export function textAt(server: Server, { tools, instructions }: Snapshot, path: string): string | undefined {
  const below = path.slice(serverPath(server).length);
  if (below === ".instructions") return instructions;
  const [, index, field] = /^\.tools\[(\d+)\](.+)/.exec(below) ?? [];
  const { fields } = contentsOf(tools[Number(index)] ?? {});
  return fields.find(({ place, isKey }) => !isKey && pathOf(place) === field)?.text;
}

/** The tool in a server's offer that a finding's path lies in. */
export function toolAt(server: Server, { tools }: Snapshot, path: string): object | undefined {
  return tools[Number(/^\.tools\[(\d+)\]/.exec(path.slice(serverPath(server).length))?.[1])];
}

export const shadowedNames = defineDetector(CHECKS, collisionsAcross);

/** Tool names that repeat or imitate those of another server which a client loads at the same time. */
function collisionsAcross(offers: ReadonlyMap<Server, Offer>): Map<Server, Finding[]> {
  const found = new Map<Server, Finding[]>();
  const listed = [...offers].flatMap(([server, offer]) =>
    typeof offer === "string" ? [] : [{ server, tools: offer.tools.slice(0, MAX_TOOLS) }],
  );
  const views = new Map(listed.map(({ server }) => [`${server.client.id} ${server.project ?? ""}`, server]));
  const reported = new Set<object>();
  for (const { client, project } of views.values()) {
    const loaded = listed.filter(
      ({ server }) =>
        (server.project ?? project) === project &&
        // VS Code also loads a project's `.mcp.json`.
        (server.client === client || (client.id === "vscode" && /[\\/]\.mcp\.json$/.test(server.path))),
    );
    const all = loaded.flatMap(({ server, tools }) => tools.map((tool, index) => ({ server, tool, index })));
    for (const [at, earlier] of collisionsIn(all.map(({ tool }) => tool))) {
      const { server, tool, index } = all[at]!;
      const other = all[earlier]!;
      // Of two entries with one name, a client loads only one.
      if (other.server.name === server.name || reported.has(tool)) continue;
      reported.add(tool);
      const likeness = tool.name === other.tool.name ? "has the same name as" : "is easily taken for";
      const findings = found.get(server) ?? found.set(server, []).get(server)!;
      const message = say.shadows({
        client: client.title,
        tool: toolLabel(tool, index),
        server: server.name,
        likeness,
        otherTool: toolLabel(other.tool, other.index),
        otherServer: other.server.name,
      });
      const path = `${serverPath(server)}.tools[${index}].name`;
      findings.push(
        report(CHECKS["shadowed-name"], {
          severity: "medium",
          confidence: 0.85,
          message,
          path,
          tool: tool.name,
        }),
      );
    }
  }
  return found;
}
