import type { VNode } from "preact";
import type { IncidentView } from "../types.js";

/** Such as "The result of read_file on files". */
export function titleOf({ subject, tool, server }: IncidentView): string {
  const what =
    subject === "call" ? `The call to ${tool ?? ""}` : tool ? `The result of ${tool}` : "A message";
  return server === undefined ? what : `${what} on ${server}`;
}

/** Why it was stopped, and the passages or arguments that an exception would cover. */
export function Grounds({ incident }: { incident: IncidentView }): VNode {
  const { subject, where, reasons, riskCodes, waivers, passages } = incident;
  const ids = new Set([...riskCodes, ...waivers.map(({ ruleId }) => ruleId)]);
  return (
    <>
      <div>
        {reasons.map((reason) => (
          <p>{reason}</p>
        ))}
        <small>{[...ids].join(", ")}</small>
      </div>
      {incident.arguments !== undefined && (
        <div>
          <small>Arguments</small>
          <pre class="passage">{incident.arguments}</pre>
        </div>
      )}
      {passages.map(({ text, decoded, line, where: from = subject === "text" ? where : undefined }) => (
        <div>
          <small>
            In <bdi>{from ?? "the text"}</bdi>
            {line !== undefined && `, line ${line}`}
          </small>
          <pre class="passage">{text}</pre>
          {decoded !== undefined && (
            <div class="revealed">
              <small>A model reads</small>
              <p>{decoded}</p>
            </div>
          )}
        </div>
      ))}
      {passages.length === 0 && subject === "text" && where !== undefined && (
        <small>
          From <bdi>{where}</bdi>
        </small>
      )}
    </>
  );
}
