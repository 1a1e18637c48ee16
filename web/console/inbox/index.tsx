import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { post, useAction, useGet, useRevision } from "../api.js";
import { counted, timeOf } from "../format.js";
import { Badge, Empty, focusHeading, Header, Loaded, Problem, Tabs } from "../parts.js";
import { linkTo, type PageProps } from "../route.js";
import type { InboxView } from "../types.js";
import { Grounds, titleOf } from "./incident.js";

const PAGE_SIZE = 20;

/** Posts a decision, and then says `done`. */
type Settle = (action: "allow" | "revoke", body: { id: string; always?: boolean }, done: string) => void;

export function Inbox({ query: { view = "Stopped" } }: PageProps): VNode {
  const { revision, refresh } = useRevision();
  // No polling: a new item must not slide under a click that was meant for another.
  const inbox = useGet<InboxView>("/api/console/inbox", {}, revision);
  const [done, setDone] = useState<string>();
  const [shown, setShown] = useState(PAGE_SIZE);
  const { run, error } = useAction();
  useEffect(() => setDone(undefined), [view]);

  const settle: Settle = (action, body, said) =>
    run(async () => {
      setDone(undefined);
      await post(`/api/console/inbox/${action}`, body).finally(() => {
        refresh();
        focusHeading();
      });
      setDone(`${body.id}: ${said}`);
    });

  function listOf({ days, incidents, exceptions }: InboxView): VNode | VNode[] {
    const cards =
      view === "Exceptions"
        ? exceptions.map((one) => <Excepted key={one.id} exception={one} settle={settle} />)
        : incidents.map((one) => <Stopped key={one.id} incident={one} settle={settle} />);
    if (cards.length > shown) {
      const more = (
        <button onClick={() => setShown(shown + PAGE_SIZE)}>Show older ({cards.length - shown})</button>
      );
      return [...cards.slice(0, shown), more];
    }
    if (cards.length > 0) return cards;
    return view === "Exceptions" ? (
      <Empty title="There are no exceptions">
        <p>What you allow for good is listed here, and can be taken back.</p>
      </Empty>
    ) : (
      <Empty title={`Nothing was stopped in the last ${days} days`}>
        <p>Proxies and hooks show here if they use the same data folder as this service.</p>
      </Empty>
    );
  }

  return (
    <>
      <Header title="Inbox" lead="What the proxies and hooks on this machine held, cut or warned of.">
        <button
          onClick={() => {
            setDone(undefined);
            refresh();
          }}
        >
          Refresh
        </button>
      </Header>
      <Tabs
        label="Views"
        current={view}
        tabs={["Stopped", "Exceptions"].map((name) => [name, linkTo("inbox", { view: name })])}
      />
      <Problem error={error} />
      {done && (
        <p class="notice good" role="status">
          {done}
        </p>
      )}
      <Loaded from={inbox}>{listOf}</Loaded>
    </>
  );
}

function Stopped({ incident, settle }: { incident: InboxView["incidents"][number]; settle: Settle }): VNode {
  const { id, time, door, outcome, subject, count, allowed, waivers, isReleasable } = incident;
  const retry = subject === "call" ? "repeat the call with the same arguments" : "read it again";
  const covered =
    subject === "call" ? "this tool with exactly these arguments" : "these sentences, in any file or result";
  return (
    <article class="card stack" aria-label={titleOf(incident)}>
      <div class="row ends">
        <h2>
          <Badge word={outcome} /> <bdi>{titleOf(incident)}</bdi>
        </h2>
        <small>
          {door} · {timeOf(time)} · {count > 1 && `${count} times · `}
          <code>{id}</code>
        </small>
      </div>
      <Grounds incident={incident} />
      <div class="row">
        {allowed ? (
          <>
            <Badge word="allow">allowed {allowed === "once" ? "once" : "for good"}</Badge>
            <button onClick={() => settle("revoke", { id }, "Taken back.")}>Take back</button>
          </>
        ) : isReleasable ? (
          <>
            <button
              onClick={() =>
                settle(
                  "allow",
                  { id, always: false },
                  `Allowed once. Have the agent ${retry}, within the hour.`,
                )
              }
            >
              Allow once
            </button>
            {waivers.length > 0 && (
              <>
                <button
                  onClick={() =>
                    settle("allow", { id, always: true }, `Allowed for good. Have the agent ${retry}.`)
                  }
                >
                  Allow for good
                </button>
                <small>For good covers only {covered}.</small>
              </>
            )}
          </>
        ) : (
          <small>
            This cannot be allowed here. A hidden tool is approved under <a href={linkTo("tools")}>Tools</a>,
            and a quarantine ends with its session.
          </small>
        )}
      </div>
    </article>
  );
}

function Excepted({
  exception,
  settle,
}: {
  exception: InboxView["exceptions"][number];
  settle: Settle;
}): VNode {
  const { id, time, incident, file, waivers, isActive } = exception;
  const title = incident ? titleOf(incident) : `${counted(waivers.length, "waiver")} of ${file!.path}`;
  return (
    <article class="card stack" aria-label={title}>
      <div class="row ends">
        <h2>
          <Badge word={isActive ? "active" : "inactive"} /> <bdi>{title}</bdi>
        </h2>
        <small>
          since {timeOf(time)} · <code>{id}</code>
        </small>
      </div>
      {incident && <Grounds incident={incident} />}
      {!isActive && <p>The file has changed or gone since it was trusted, so these no longer count.</p>}
      <div class="row">
        <button
          class="danger"
          onClick={() => settle("revoke", { id }, "Revoked. It is checked again from now on.")}
        >
          Revoke
        </button>
      </div>
    </article>
  );
}
