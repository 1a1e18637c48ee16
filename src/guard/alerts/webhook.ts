import { createHmac } from "node:crypto";
import { codeOf } from "../../detectors/providers/failures.js";
import type { Policies } from "../policy/load.js";
import type { EvaluationResponse } from "../response.js";
import type { Webhook } from "../responses/kinds.js";

const TIMEOUT_MS = 10_000;
const MAX_EXAMPLES = 10;

/** Like its verdict, it holds no input. */
export interface Alert {
  readonly verdict: EvaluationResponse;
  readonly ruleIds: readonly string[];
  readonly server?: string;
  readonly tool?: string;
}

/** What goes into one message. */
export interface Batch {
  readonly alerts: readonly Alert[];
  /** Set if still more were raised, and there was no room to keep them. */
  readonly isOverflowing: boolean;
}

/** Why nothing can be sent, if nothing can. Slack's address is its secret. */
export function obstacleTo({ format, secretEnv }: Webhook): string | undefined {
  return format === "slack" || process.env[secretEnv]?.trim()
    ? undefined
    : `the variable ${secretEnv} holds no secret to sign with`;
}

/** For a command that sends alerts to say as it starts, since otherwise they would just never come. */
export function alertWarningsOf({ byId, chosen }: Policies): string[] {
  return [...new Map(byId).set(chosen.id, chosen).values()].flatMap(({ id, responses }) => {
    const { webhook, carryOut } = responses;
    // Another policy may hold a webhook only for those that extend it.
    const unused = id === chosen.id ? "it has a webhook, but responses.carryOut lacks alert" : undefined;
    const cause = webhook && (carryOut.includes("alert") ? obstacleTo(webhook) : unused);
    return cause === undefined ? [] : `the policy ${id} sends no alerts: ${cause}`;
  });
}

/** Posts one message, signed as Standard Webhooks describes. Gives the reason if it was not delivered. */
export async function post(webhook: Webhook, batch: Batch): Promise<string | undefined> {
  const body = JSON.stringify(webhook.format === "slack" ? slackMessage(batch) : message(batch));
  const { alerts } = batch;
  const id = alerts.at(-1)!.verdict.evaluationId + (alerts.length > 1 ? `_${alerts.length}` : "");
  const headers = {
    "content-type": "application/json",
    ...signature(id, body, process.env[webhook.secretEnv]?.trim()),
  };
  try {
    // A redirect would send the verdict somewhere that nobody configured.
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(webhook.url, { method: "POST", headers, body, signal, redirect: "manual" });
    await response.body?.cancel();
    return response.ok ? undefined : `the webhook answered ${response.status}`;
  } catch (error) {
    return `the webhook could not be reached (${codeOf(error) ?? "no answer in time"})`;
  }
}

function signature(id: string, body: string, secret: string | undefined): Record<string, string> {
  if (!secret) return {};
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = secret.startsWith("whsec_") ? Buffer.from(secret.slice("whsec_".length), "base64") : secret;
  const signed = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signed}` };
}

function message({ alerts, isOverflowing }: Batch): object {
  const last = alerts.at(-1)!;
  const folded = (alerts.length > 1 || isOverflowing) && {
    count: alerts.length,
    isOverflowing,
    since: alerts[0]!.verdict.createdAt,
    riskCodes: Object.fromEntries(countsOf(alerts)),
    evaluationIds: alerts.slice(-1000).map(({ verdict }) => verdict.evaluationId),
  };
  // A storm has the shape of one alert, so that any receiver can show it.
  return {
    type: "bartizan.alert",
    version: 1,
    timestamp: last.verdict.createdAt,
    data: { ...last, ...(folded && { folded }) },
  };
}

function slackMessage({ alerts, isOverflowing }: Batch): object {
  const counts = countsOf(alerts).map(([code, count]) => `${code} ×${count}`);
  const heading = `Bartizan: ${isOverflowing ? "more than " : ""}${alerts.length} alerts since ${alerts[0]!.verdict.createdAt} (${counts.join(", ")}). The latest:`;
  const lines = alerts
    .slice(-MAX_EXAMPLES)
    .map(({ verdict: { decision, riskCodes, reasons, evaluationId }, server, tool }) => {
      const place = [tool ?? [], server === undefined ? [] : `on ${server}`].flat().join(" ");
      return `Bartizan: ${decision}${place && ` at ${place}`} (${riskCodes.join(", ")}). ${reasons[0] ?? ""} ${evaluationId}`;
    });
  // A rule's title or a server's name must not become a link or a mention.
  const text = (alerts.length > 1 ? [heading, ...lines] : lines)
    .join("\n")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
  return { text, mrkdwn: false, unfurl_links: false };
}

function countsOf(alerts: readonly Alert[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const code of alerts.flatMap(({ verdict }) => verdict.riskCodes))
    counts.set(code, (counts.get(code) ?? 0) + 1);
  return [...counts].sort((one, other) => other[1] - one[1]);
}
