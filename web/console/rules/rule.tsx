import type { VNode } from "preact";
import { useGet } from "../api.js";
import { Badge, Facts, Header, Loaded } from "../parts.js";
import { linkTo } from "../route.js";
import type { RuleDetail } from "../types.js";
import { entryTitle, frameworkName } from "./frameworks.js";

export function Rule({ id }: { id: string }): VNode {
  const detail = useGet<RuleDetail>("/api/console/rules/detail", { id });
  return (
    <>
      <Header title={detail.value?.title ?? "Rule"} lead={<code>{id}</code>}>
        <a class="button" href={linkTo("rules")}>
          All rules
        </a>
      </Header>
      <Loaded from={detail}>
        {(rule) => (
          <>
            {!rule.isActive && <p class="notice warn">This rule is a draft or deprecated, and never runs.</p>}
            <section class="card stack" aria-label="About">
              <div class="row tight">
                {[rule.severity, rule.category, rule.method, rule.origin].map((word) => (
                  <Badge word={word} />
                ))}
              </div>
              {rule.description.split(/\n\s*\n/).map((paragraph) => (
                <p class="prose">{paragraph}</p>
              ))}
              <Facts
                facts={Object.fromEntries(
                  rule.references.map(([framework, entries]) => [
                    frameworkName(framework),
                    <span class="row tight">
                      {entries.map(({ id: entry, text }) => (
                        <a class="chip" href={linkTo("rules", { framework, entry })}>
                          {text} {text === entry && entryTitle(entry)}
                        </a>
                      ))}
                    </span>,
                  ]),
                )}
              />
            </section>
            {rule.method !== "built-in" && <Definition rule={rule} />}
          </>
        )}
      </Loaded>
    </>
  );
}

function Definition({ rule }: { rule: RuleDetail }): VNode {
  return (
    <>
      <div class="pairs">
        <Cases title="Written to match" cases={rule.matches} />
        <Cases title="Written to pass" cases={rule.passes} />
      </div>
      <section class="card stack" aria-label="Detection">
        <h2>Detection</h2>
        <pre>{rule.detection}</pre>
        {rule.falsePositives.length > 0 && (
          <div>
            <h3>Known false alarms</h3>
            <ul>
              {rule.falsePositives.map((text) => (
                <li>{text}</li>
              ))}
            </ul>
          </div>
        )}
        <details>
          <summary>The whole rule as YAML</summary>
          <pre>{rule.yaml}</pre>
        </details>
      </section>
    </>
  );
}

function Cases({ title, cases }: { title: string; cases: readonly string[] }): VNode {
  return (
    <section class="card stack cases" aria-label={title}>
      <h2>{title}</h2>
      {cases.length === 0 ? (
        <p class="faint">The rule has no such case.</p>
      ) : (
        cases.map((text) => <pre>{text}</pre>)
      )}
    </section>
  );
}
