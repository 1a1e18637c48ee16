import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { TYPES } from "../../../src/server/defaults.js";
import { request, searchOf, useGet, useLoad } from "../api.js";
import { Empty, Header, Loaded, SearchBox, Select } from "../parts.js";
import { linkTo, type PageProps, refine } from "../route.js";
import type { ActivityView, Key, Ranking } from "../types.js";
import { DEFAULT_WINDOW, periodsOf, WINDOWS } from "./periods.js";
import { DECISIONS, Summary } from "./summary.js";
import { Verdicts } from "./verdicts.js";

export function Activity({ about, query }: PageProps): VNode {
  const { last = DEFAULT_WINDOW, decision, type, door, server, riskCode, keyId, requestRef } = query;
  const filter = { decision, type, door, server, riskCode, keyId, requestRef };
  const isFiltered = searchOf(filter) !== "";
  const [revision, setRevision] = useState(0);
  const keys = useGet<{ keys: Key[] }>("/api/v1/keys").value?.keys ?? [];
  const keyNames = new Map(keys.map(({ id, name }) => [id, name || id]));
  const activity = useLoad(
    async (signal) => {
      const periods = periodsOf(last);
      const asked = { ...filter, since: new Date(periods.since).toISOString() };
      const view = await request<ActivityView>(`/api/console/activity${searchOf({ ...periods, ...asked })}`, {
        signal,
      });
      return { view, periods, asked, revision };
    },
    [searchOf(query), revision],
  );
  const namesIn = (ranking: Ranking = []): string[] => ranking.map(([name]) => name);
  const seen = activity.value?.view;
  const choice = (label: string, name: keyof typeof filter, choices: readonly string[]): VNode => (
    <Select
      label={label}
      any="all"
      value={filter[name]}
      choices={choices}
      onChange={(value) => refine({ [name]: value })}
    />
  );

  return (
    <>
      <Header
        title="Activity"
        lead="The verdicts of the service, and of the proxies and hooks that share its data."
      >
        {isFiltered && (
          <a class="button" href={linkTo("activity", { last: query.last })}>
            Clear filters
          </a>
        )}
        <button onClick={() => setRevision(revision + 1)}>Refresh</button>
      </Header>
      <div class="filters" role="search">
        <Select
          label="Last"
          value={last}
          choices={[...WINDOWS.keys()]}
          onChange={(value) => refine({ last: value })}
        />
        {choice("Decision", "decision", DECISIONS)}
        {choice("Type", "type", Object.keys(TYPES))}
        {choice("Door", "door", [...about.choices.doors, ...namesIn(seen?.doors)])}
        {choice("MCP server", "server", namesIn(seen?.servers))}
        {choice("Risk code", "riskCode", Object.keys(about.codes).sort())}
        <SearchBox label="Request ref" name="requestRef" />
      </div>
      {keyId !== undefined && (
        <p class="notice">
          Only the verdicts of the key <bdi>{keyNames.get(keyId) ?? keyId}</bdi>.
        </p>
      )}
      <Loaded from={activity}>
        {({ view, periods, asked, revision: loaded }) =>
          view.latency ? (
            <>
              <Summary view={view} periods={periods} about={about} />
              <Verdicts
                key={`${loaded}${searchOf(asked)}`}
                filter={asked}
                about={about}
                keyNames={keyNames}
              />
            </>
          ) : (
            <Empty title={isFiltered ? "No verdict passes these filters" : "No verdicts in this time"}>
              <p>
                Each one shows here with its reasons, and without its input. Try the{" "}
                <a href={linkTo("playground")}>playground</a>, or <a href={linkTo("keys")}>make a key</a> for
                your agent.
              </p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
