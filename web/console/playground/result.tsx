import type { VNode } from "preact";
import { Findings, sortedOut } from "../findings.js";
import { counted } from "../format.js";
import { Badge, Meter } from "../parts.js";
import type { About, Explained, Finding, Passage, Place } from "../types.js";
import { Marked } from "./marked.js";

const ADVICE = { allow: "Let it through", review: "Ask a person first", block: "Do not let it through" };
/** Characters shown on either side of where a value came from. */
const AROUND = 70;
const MAX_TRAILS = 4;

export function Result({
  response,
  passages,
  envelope,
  about,
}: Explained & { envelope: object; about: About }): VNode {
  const { decision, riskScore, policy, usage } = response;
  const [leading, weaker] = sortedOut(response);
  const strong = placesOf(leading);
  const weak = placesOf(weaker.filter(({ waived }) => waived === undefined));
  const passageAt = (path: string | undefined): Passage | undefined =>
    passages.find((one) => one.path === path);
  const trails = trailsOf(leading);
  const shown = passages.filter(
    ({ path }) =>
      !trails.some((finding) => `${finding.path}.`.startsWith(`${path}.`)) &&
      (path === "input.content" || strong.some((place) => place.path === path)),
  );
  return (
    <>
      <section class={`card verdict ${decision}`} role="status" aria-label="Verdict">
        <div>
          <strong>{decision}</strong>
          <span>{ADVICE[decision]}</span>
        </div>
        <div>
          <small>
            risk <b>{riskScore.toFixed(2)}</b> · policy {policy.id} · {usage.latencyMs} ms
          </small>
          <Meter share={riskScore} tone={decision} />
        </div>
      </section>
      {trails.length > 0 && (
        <section class="card stack" aria-label="Path to the call">
          <h2>Path to the call</h2>
          {trails.map((finding) => (
            <Trail finding={finding} from={passageAt(finding.origin?.path)} to={passageAt(finding.path)} />
          ))}
        </section>
      )}
      {shown.length > 0 && (
        <section class="card stack" aria-label="Evidence">
          <h2>Evidence</h2>
          {shown.map((passage) => (
            <Evidence passage={passage} strong={strong} weak={weak} />
          ))}
        </section>
      )}
      <section class="card stack" aria-label="Findings">
        <h2>Findings</h2>
        <Findings verdict={response} about={about} />
        <details>
          <summary>Request and reply as JSON</summary>
          <pre>{JSON.stringify(envelope, null, 2)}</pre>
          <pre>{JSON.stringify(response, null, 2)}</pre>
        </details>
      </section>
    </>
  );
}

function placesOf(findings: readonly Finding[]): Place[] {
  return findings.flatMap((finding) => (finding.origin ? [finding, finding.origin] : [finding]));
}

/** The riskiest finding with an origin for each argument, and for a call that has none for an argument. */
function trailsOf(findings: readonly Finding[]): Finding[] {
  const traced = findings.filter(({ origin }) => origin);
  return traced
    .filter(({ path }, at) => traced.findIndex((other) => other.path === path) === at)
    .filter(({ path }) => !traced.some((other) => other.path.startsWith(`${path}.`)))
    .slice(0, MAX_TRAILS);
}

function Evidence({
  passage: { path, source, text, hidden, moreHidden },
  strong,
  weak,
}: { passage: Passage } & Record<"strong" | "weak", readonly Place[]>): VNode {
  // A finding without offsets is about the whole value, which is worth marking if it is one argument.
  const whole = path.includes(".arguments.") ? { start: 0, end: text.length } : {};
  const here = (places: readonly Place[]): Place[] =>
    places.filter((place) => place.path === path).map((place) => ({ ...whole, ...place }));
  return (
    <figure>
      <figcaption>
        <small>
          {path}
          {source && ` · ${source}`}
        </small>
      </figcaption>
      <Marked text={text} layers={{ strong: here(strong), weak: here(weak), concealed: hidden }} />
      {hidden
        .filter(({ reads }, at) => reads !== "" && hidden.findIndex((one) => one.reads === reads) === at)
        .map(({ kind, reads }) => (
          <div class="revealed">
            <small>Revealed · {kind.replaceAll("-", " ")}</small>
            <p>{reads}</p>
          </div>
        ))}
      {moreHidden > 0 && (
        <small>{counted(moreHidden, "more hidden passage")}, with less or no evidence in them</small>
      )}
    </figure>
  );
}

/** Where a value or an order came from, the argument that it reached, and the tool that would get it. */
function Trail({ finding, from, to }: { finding: Finding; from?: Passage; to?: Passage }): VNode {
  const { path, start = 0, end = 0 } = finding.origin!;
  const text = from?.text ?? "";
  const [first, last] = [Math.max(0, start - AROUND), end + AROUND];
  const argument = /\.arguments\.?(.+)/s.exec(finding.path)?.[1];
  return (
    <ol class="trail">
      <li>
        <small>
          From {from?.source ?? "the run"} · {path}
        </small>
        <p>
          {first > 0 && "…"}
          {text.slice(first, start)}
          {end > start && <mark>{text.slice(start, end)}</mark>}
          {text.slice(end, last)}
          {last < text.length && "…"}
        </p>
      </li>
      {argument !== undefined && (
        <li>
          <small>
            Into the argument <code>{argument}</code>
          </small>
          <p>
            <mark>{to?.text}</mark>
          </p>
        </li>
      )}
      <li>
        <small>To the call</small>
        <p>
          <b>{finding.tool ?? finding.path}</b> <Badge word={finding.severity}>{finding.code}</Badge>
        </p>
      </li>
    </ol>
  );
}
