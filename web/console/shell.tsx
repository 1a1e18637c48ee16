import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Activity } from "./activity/index.js";
import { request, session, useAction } from "./api.js";
import { Inbox } from "./inbox/index.js";
import { Keys } from "./keys.js";
import { Problem, Select } from "./parts.js";
import { Playground } from "./playground/index.js";
import { Range } from "./range/index.js";
import { linkTo, useRoute } from "./route.js";
import { Rules } from "./rules/index.js";
import { applyTheme, THEMES } from "./theme.js";
import { Tools } from "./tools/index.js";
import type { About } from "./types.js";

/** Each with the outline of its icon. */
const PAGES = [
  {
    name: "Playground",
    Page: Playground,
    icon: "M9 3h6M10 3v6l-5.5 9.5A1.7 1.7 0 0 0 6 21h12a1.7 1.7 0 0 0 1.5-2.5L14 9V3M7.5 15h9",
  },
  { name: "Inbox", Page: Inbox, icon: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5" },
  { name: "Activity", Page: Activity, icon: "M4 20v-7M9.3 20V5M14.7 20v-10M20 20v-4" },
  { name: "Tools", Page: Tools, icon: "M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3" },
  { name: "Range", Page: Range, icon: "M12 3a9 9 0 1 0 .01 0M12 7.5a4.5 4.5 0 1 0 .01 0M12 12h.01" },
  { name: "Rules", Page: Rules, icon: "M5 3h14v18H5zM9 8h6M9 12h6M9 16h3" },
  { name: "Keys", Page: Keys, icon: "M8 12a4 4 0 1 0 .01 0M11 13l9-9M16 8l3 3" },
];

export function Shell({ about }: { about: About }): VNode {
  const { page, query } = useRoute();
  const [theme, setTheme] = useState(applyTheme);
  const { run, error } = useAction();
  const { name: shown, Page } = PAGES.find(({ name }) => name.toLowerCase() === page) ?? PAGES[0]!;
  useEffect(() => void (document.title = `${shown} · Bartizan`), [shown]);

  async function signOut(): Promise<void> {
    await request("/api/v1/session", { method: "DELETE" });
    session.dispatchEvent(new Event("signed-out"));
    // After the page has gone, as it keeps its work whenever it is drawn.
    setTimeout(() => session.dispatchEvent(new Event("forget")));
  }

  return (
    <div class="shell">
      <header class="side">
        <a class="brand" href={linkTo("playground")}>
          <img src="/console/icon.svg" alt="" />
          Bartizan
        </a>
        <nav aria-label="Pages">
          {PAGES.map(({ name, icon }) => (
            <a
              key={name}
              href={linkTo(name.toLowerCase())}
              aria-current={name === shown ? "page" : undefined}
            >
              <svg viewBox="0 0 24 24" aria-hidden="true">
                <path d={icon} />
              </svg>
              {name}
            </a>
          ))}
        </nav>
      </header>
      <main class="stack">
        <Page about={about} query={query} />
      </main>
      <footer class="account">
        <Problem error={error} />
        <Select
          label="Theme"
          value={theme}
          choices={THEMES}
          onChange={(chosen) => setTheme(applyTheme(chosen))}
        />
        <button onClick={() => run(signOut)}>Sign out</button>
        <small>
          <bdi>{about.key.name || about.key.id}</bdi> · v{about.version}
        </small>
      </footer>
    </div>
  );
}
