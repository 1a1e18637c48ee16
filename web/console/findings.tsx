import type { ComponentChildren, VNode } from "preact";
import { counted } from "./format.js";
import { Badge } from "./parts.js";
import { linkTo } from "./route.js";
import type { About, Finding, Verdict } from "./types.js";

/**
 * The findings that a person should read first, and the rest. An unfinished check always leads, and
 * nothing does on an allowed input.
 */
export function sortedOut({
  decision,
  riskScore,
  deterministicFindings,
}: Verdict): [leading: Finding[], weaker: Finding[]] {
  const leads = ({ code, risk, waived }: Finding): boolean =>
    decision !== "allow" && waived === undefined && (2 * risk >= riskScore || code === "CHECK_INCOMPLETE");
  return [deterministicFindings.filter(leads), deterministicFindings.filter((one) => !leads(one))];
}

export function Findings({ verdict, about }: { verdict: Verdict; about: About }): VNode {
  const [leading, weaker] = sortedOut(verdict);
  const codes = verdict.riskCodes.filter((code) => leading.some((finding) => finding.code === code));
  return (
    <>
      {leading.length === 0 && (
        <p class="faint">
          {weaker.length === 0 ? "Nothing speaks against it." : "No finding is risky enough to hold it."}
        </p>
      )}
      <FindingList
        leading={leading.map(itemOf)}
        rest={weaker.map(itemOf)}
        isMuted={verdict.decision === "allow"}
      />
      {codes.length > 0 && (
        <div class="notice">
          {codes.map((code) => (
            <p key={code}>
              <code>{code}</code> {about.codes[code]?.remedy}
            </p>
          ))}
        </div>
      )}
    </>
  );
}

interface Item {
  readonly severity: string;
  readonly text: ComponentChildren;
  readonly note: ComponentChildren;
}

/** The rest are folded away. Muted ones held nothing, so their severity gets no warning colour. */
export function FindingList({
  leading,
  rest,
  isMuted,
}: Record<"leading" | "rest", readonly Item[]> & { isMuted?: boolean }): VNode {
  const list = (items: readonly Item[]): VNode => (
    <ul class="findings">
      {items.map(({ severity, text, note }) => (
        <li>
          <span>
            <Badge word={isMuted ? "" : severity}>{severity}</Badge>
          </span>
          <div>
            <p>{text}</p>
            <small>{note}</small>
          </div>
        </li>
      ))}
    </ul>
  );
  return (
    <>
      {leading.length > 0 && list(leading)}
      {rest.length > 0 && (
        <details>
          <summary>
            {counted(rest.length, leading.length > 0 ? "more finding" : "weak or waived finding")}
          </summary>
          {list(rest)}
        </details>
      )}
    </>
  );
}

function itemOf({ severity, risk, reason, code, ruleId, path, via, waived }: Finding): Item {
  const note = (
    <>
      risk {risk.toFixed(2)} · {code} · <a href={linkTo("rules", { id: ruleId })}>{ruleId}</a> · {path}
      {via?.length ? ` · through ${via.join(", ")}` : ""}
      {waived !== undefined && ` · waived: ${waived}`}
    </>
  );
  return { severity, text: reason, note };
}
