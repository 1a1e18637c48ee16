import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { request, useGet, useLoad, useRevision } from "../api.js";
import { timeOf } from "../format.js";
import { Badge, Disclosure, Empty, focusHeading, Header, Loaded, Tabs } from "../parts.js";
import { linkTo, type PageProps } from "../route.js";
import type { EvidenceView, PinRow } from "../types.js";
import { Change } from "./change.js";
import { Evidence } from "./evidence.js";

/** So many are open at once. The others take their place as they are decided. */
const MAX_OPEN = 10;

export function Tools({ query: { view = "Pending" } }: PageProps): VNode {
  const { revision, tick, refresh } = useRevision();
  const [decided, setDecided] = useState<{ row: PinRow; done: string }>();
  const pins = useGet<PinRow[]>("/api/console/pins", {}, tick);
  const checked = useLoad(
    async (signal) => ({
      revision,
      chain: await request<EvidenceView>("/api/console/evidence", { signal }),
      at: Date.now(),
    }),
    [tick],
  );
  // An earlier check must not vouch for the chain while the person waits for a new one.
  const check = checked.value?.revision === revision ? checked.value : undefined;
  const chain = check?.chain;
  const evidence = { ...checked, value: chain, isBusy: !check && checked.error === undefined };
  useEffect(() => setDecided(undefined), [view]);

  function changeOf(row: PinRow): VNode {
    return (
      <Change
        row={row}
        revision={tick}
        onDecided={(done) => {
          setDecided({ row, done });
          refresh();
          focusHeading();
        }}
      />
    );
  }

  return (
    <>
      <Header title="Tools" lead="What MCP servers offer, against the versions that you approved.">
        {chain && chain.entries + Number(chain.fault !== undefined) > 0 && (
          <a href={linkTo("tools", { view: "Evidence" })}>
            <Badge word={chain.fault ? "broken" : "verified"}>
              evidence {chain.fault ? "broken" : "verified"}
            </Badge>
          </a>
        )}
        {check && <small>checked {timeOf(check.at)}</small>}
        <button onClick={refresh}>Refresh</button>
      </Header>
      <Tabs
        label="Views"
        current={view}
        tabs={["Pending", "Pins", "Evidence"].map((name) => [name, linkTo("tools", { view: name })])}
      />
      {decided && (
        <p class="notice good" role="status">
          {decided.done} <bdi>{decided.row.label}</bdi> of <bdi>{decided.row.server}</bdi>. A running proxy
          follows at its next call.
        </p>
      )}
      {view === "Evidence" ? (
        <Loaded from={evidence} waiting="Checking every signature…">
          {(value) => <Evidence {...value} />}
        </Loaded>
      ) : (
        <Loaded from={pins}>
          {(rows) =>
            rows.length === 0 ? (
              <Unpinned />
            ) : view === "Pins" ? (
              <Pins rows={rows} changeOf={changeOf} />
            ) : (
              <Pending rows={rows} changeOf={changeOf} />
            )
          }
        </Loaded>
      )}
    </>
  );
}

interface ListProps {
  readonly rows: readonly PinRow[];
  readonly changeOf: (row: PinRow) => VNode;
}

function keyOf({ server, label, hash }: PinRow): string {
  return JSON.stringify([server, label, hash]);
}

function Name({ label, status, isGone }: PinRow): VNode {
  return (
    <>
      <Badge word={status} /> <bdi class="name">{label}</bdi> {isGone && <small>no longer listed</small>}
    </>
  );
}

function Pending({ rows, changeOf }: ListProps): VNode {
  const pending = rows.filter(({ isPending }) => isPending);
  if (pending.length === 0) {
    return (
      <Empty title="Nothing waits for you">
        <p>A tool that changes in a way that matters is held, and shows here beside its approved version.</p>
      </Empty>
    );
  }
  return (
    <>
      {pending.slice(0, MAX_OPEN).map((row) => (
        <article key={keyOf(row)} class="card stack" aria-label={`${row.label} of ${row.server}`}>
          <div class="row ends">
            <h2>
              <Name {...row} />
            </h2>
            <small>
              <bdi>{row.server}</bdi> · first seen {timeOf(row.seenAt)}
            </small>
          </div>
          {changeOf(row)}
        </article>
      ))}
      {pending.length > MAX_OPEN && (
        <p class="notice">{pending.length - MAX_OPEN} more wait. Pins lists them all.</p>
      )}
    </>
  );
}

function Pins({ rows, changeOf }: ListProps): VNode {
  return (
    <>
      {[...new Set(rows.map(({ server }) => server))].map((server) => (
        <section key={server} class="card flush rows" aria-label={server}>
          <h2 class="head">
            <bdi>{server}</bdi>
          </h2>
          {rows
            .filter((row) => row.server === server)
            .map((row) => (
              <Disclosure
                key={keyOf(row)}
                columns="row ends"
                summary={
                  <>
                    <span>
                      <Name {...row} />
                    </span>
                    <small>
                      <code>{row.hash.slice(7, 19)}</code> · {timeOf(row.seenAt)}
                    </small>
                  </>
                }
              >
                {() => changeOf(row)}
              </Disclosure>
            ))}
        </section>
      ))}
    </>
  );
}

function Unpinned(): VNode {
  return (
    <Empty title="Nothing is pinned yet">
      <p>
        The gateway pins a server's tools when it first sees them. To put it in front of your editor's
        servers:
      </p>
      <pre>bartizan protect</pre>
      <p>It must use the same data folder or database as this service.</p>
    </Empty>
  );
}
