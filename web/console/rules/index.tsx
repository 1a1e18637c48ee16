import type { ComponentChildren, VNode } from "preact";
import { useGet } from "../api.js";
import { counted } from "../format.js";
import { Badge, Empty, Header, Loaded, SearchBox, Select, Table, Tabs } from "../parts.js";
import { linkTo, type PageProps, refine } from "../route.js";
import type { RuleList, RuleRow } from "../types.js";
import { Coverage } from "./coverage.js";
import { frameworkName } from "./frameworks.js";
import { Rule } from "./rule.js";

const ORIGINS = ["community", "bartizan", "user"];

export function Rules({ about, query }: PageProps): VNode {
  const { id, view = "Search" } = query;
  if (id !== undefined) return <Rule key={id} id={id} />;
  return (
    <>
      <Header
        title="Rules"
        lead="The Agent Threat Rules that this service has loaded, yours first, and its built-in checks."
      />
      <Tabs
        label="Views"
        current={view}
        tabs={["Search", "Coverage"].map((name) => [name, linkTo("rules", { view: name })])}
      />
      {view === "Coverage" ? <Coverage chosen={query.framework} /> : <Search about={about} query={query} />}
    </>
  );
}

function Search({ about, query }: PageProps): VNode {
  const { q, severity, category, method, origin, framework, entry } = query;
  const skip = Number(query.skip ?? 0);
  const list = useGet<RuleList>("/api/console/rules", {
    q,
    severity,
    category,
    method,
    origin,
    framework,
    entry,
    skip,
  });
  const choice = (label: string, name: string, choices: readonly string[]): VNode => (
    <Select
      label={label}
      any="all"
      value={query[name]}
      choices={choices}
      onChange={(value) => refine({ [name]: value, skip: undefined })}
    />
  );
  return (
    <>
      <div class="filters" role="search">
        <SearchBox label="Search" name="q" placeholder="Words, an id or a CVE" isLive />
        {choice("Severity", "severity", about.choices.severities)}
        {choice("Category", "category", list.value?.categories ?? [])}
        {choice("Method", "method", [...about.choices.methods, "built-in"])}
        {choice("Origin", "origin", ORIGINS)}
      </div>
      {framework !== undefined && (
        <p class="notice">
          Only active rules that cite {frameworkName(framework)} <bdi>{entry}</bdi>.{" "}
          <a href={linkTo("rules")}>Show all</a>
        </p>
      )}
      <Loaded from={list}>
        {({ total, rules }) =>
          rules.length === 0 ? (
            <Empty title="No rule matches">
              <p>Try fewer words, or fewer filters.</p>
            </Empty>
          ) : (
            <>
              <Table label="Rules" rows={rules} cellsOf={cellsOf} />
              <div class="row ends">
                <small role="status">
                  {skip + 1}–{skip + rules.length} of {counted(total, "rule")}
                </small>
                <div class="row">
                  {skip > 0 && (
                    <a
                      class="button"
                      href={linkTo("rules", { ...query, skip: undefined })}
                      onClick={() => scrollTo(0, 0)}
                    >
                      First
                    </a>
                  )}
                  {skip + rules.length < total && (
                    <a
                      class="button"
                      href={linkTo("rules", { ...query, skip: skip + rules.length })}
                      onClick={() => scrollTo(0, 0)}
                    >
                      Next
                    </a>
                  )}
                </div>
              </div>
            </>
          )
        }
      </Loaded>
    </>
  );
}

function cellsOf({
  id,
  title,
  isActive,
  severity,
  category,
  method,
}: RuleRow): Record<string, ComponentChildren> {
  return {
    Rule: (
      <div class="wraps">
        <a href={linkTo("rules", { id })}>{title}</a> {!isActive && <Badge word="off" />}
      </div>
    ),
    Severity: <Badge word={severity} />,
    Category: category,
    Method: method,
    Id: <code class="faint">{id}</code>,
  };
}
