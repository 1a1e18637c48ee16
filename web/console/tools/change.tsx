import { diffWordsWithSpace } from "diff";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { post, useAction, useGet } from "../api.js";
import { FindingList } from "../findings.js";
import { counted, timeOf } from "../format.js";
import { Badge, Dialog, Loaded, Problem } from "../parts.js";
import type { PinDetail, PinRow } from "../types.js";

/** Past this many changed words, or this length, the two values are marked whole. */
const MAX_EDITS = 200;
const MAX_COMPARED = 20_000;
const MAX_LEADING = 3;

const DECISIONS = {
  approve: {
    verb: "Approve",
    done: "Approved",
    effect: "This exact version becomes the pin, and agents may use it.",
  },
  reject: {
    verb: "Reject",
    done: "Rejected",
    effect: "It is hidden from agents, and so is every later version until you approve one.",
  },
};

/** One version beside the approved one, with all that an approval would cover. */
export function Change({
  row: { server, hash },
  revision,
  onDecided,
}: {
  row: PinRow;
  revision: number;
  onDecided: (done: string) => void;
}): VNode {
  const detail = useGet<PinDetail>("/api/console/pins/version", { server, hash }, revision);
  const [asked, setAsked] = useState<keyof typeof DECISIONS>();
  const { run, error } = useAction();

  async function decide(decision: keyof typeof DECISIONS): Promise<void> {
    setAsked(undefined);
    await post("/api/console/pins/decision", { server, hash, decision });
    onDecided(DECISIONS[decision].done);
  }

  return (
    <Loaded from={detail}>
      {(version) => (
        <>
          {version.status !== "approved" && (version.isGone || version.isSuperseded) && (
            <p class="notice">
              {version.isGone
                ? "The server has withdrawn it since."
                : "The server has offered a newer version since."}
            </p>
          )}
          <Fields {...version} />
          <Reasons findings={version.findings} />
          <Problem error={error} />
          <div class="row ends">
            <small>
              <code>{hash}</code>
            </small>
            <div class="row">
              {version.status !== "rejected" && (
                <button class="danger" onClick={() => setAsked("reject")}>
                  Reject
                </button>
              )}
              {version.status !== "approved" && <button onClick={() => setAsked("approve")}>Approve</button>}
            </div>
          </div>
          {asked && (
            <Dialog title={`${DECISIONS[asked].verb} this version?`} onClose={() => setAsked(undefined)}>
              <p>
                <Badge word={version.status} /> <bdi class="name">{version.label}</bdi> of the server{" "}
                <bdi>{server}</bdi>
              </p>
              <p>{DECISIONS[asked].effect}</p>
              <pre>{hash}</pre>
              <div class="row actions">
                <button onClick={() => setAsked(undefined)}>Cancel</button>
                <button class="primary" onClick={() => run(() => decide(asked))}>
                  {DECISIONS[asked].verb}
                </button>
              </div>
            </Dialog>
          )}
        </>
      )}
    </Loaded>
  );
}

function Reasons({ findings }: Pick<PinDetail, "findings">): VNode {
  const items = findings.map(({ severity, type, where, what }) => ({
    severity,
    // A change is told of its field, and a detector's reason is a sentence of its own.
    text: /^[A-Z]/.test(what) ? what : [<bdi>{where}</bdi>, ` ${what}`],
    note: type,
  }));
  return <FindingList leading={items.slice(0, MAX_LEADING)} rest={items.slice(MAX_LEADING)} />;
}

/** It breaks after its dots, and not within a name. */
function Path({ path }: { path: string }): VNode {
  return <th scope="row">{path.split(/(?<=\.)/).map((step) => [step, <wbr />])}</th>;
}

/** A pin does not know what its server offers at this moment, so a version is dated and never called current. */
function Fields({ fields, hash, approvedHash, seenAt }: PinDetail): VNode {
  if (approvedHash === undefined || approvedHash === hash) {
    return (
      <Listing
        title={approvedHash ? "The approved definition" : "No version is approved, so all of it is new"}
        fields={fields}
      />
    );
  }
  const same = fields.filter(({ approved, current }) => approved === current);
  return (
    <>
      <table class="diff">
        <thead>
          <tr>
            <th scope="col">Field</th>
            <th scope="col">Approved</th>
            <th scope="col">Offered {timeOf(seenAt)}</th>
          </tr>
        </thead>
        <tbody>
          {fields
            .filter(({ approved, current }) => approved !== current)
            .map((field) => (
              <Difference {...field} />
            ))}
        </tbody>
      </table>
      <details>
        <summary>{counted(same.length, "unchanged field")}</summary>
        <Listing title="In both versions" fields={same} />
      </details>
    </>
  );
}

function Listing({ title, fields }: Pick<PinDetail, "fields"> & { title: string }): VNode {
  return (
    <table class="diff">
      <thead>
        <tr>
          <th scope="col">Field</th>
          <th scope="col">{title}</th>
        </tr>
      </thead>
      <tbody>
        {fields.map(({ path, current }) => (
          <tr>
            <Path path={path} />
            <td class="whole">{current}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Difference({ path, approved = "", current = "" }: PinDetail["fields"][number]): VNode {
  const isShort = approved.length + current.length <= MAX_COMPARED;
  const words = (isShort
    ? diffWordsWithSpace(approved, current, { maxEditLength: MAX_EDITS })
    : undefined) ?? [
    { value: approved, removed: true, added: false },
    { value: current, removed: false, added: true },
  ];
  const absent = <small>absent</small>;
  return (
    <tr>
      <Path path={path} />
      <td class={approved ? "before" : undefined}>
        {approved
          ? words.map(({ value, added, removed }) => !added && (removed ? <del>{value}</del> : value))
          : absent}
      </td>
      <td class={current ? "after" : undefined}>
        {current
          ? words.map(({ value, added, removed }) => !removed && (added ? <ins>{value}</ins> : value))
          : absent}
      </td>
    </tr>
  );
}
