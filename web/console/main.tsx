import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf, post, Refusal, request, session } from "./api.js";
import { revealEverywhere } from "./reveal.js";
import { Shell } from "./shell.js";
import { SignIn } from "./sign-in.js";
import { applyTheme } from "./theme.js";
import type { About } from "./types.js";

/** A link's code leaves the address before anything else happens. */
function takeCode(): string | undefined {
  const code = /^#code=(.*)/s.exec(location.hash)?.[1];
  if (code !== undefined) history.replaceState(null, "", location.pathname);
  return code;
}

function Console(): VNode | null {
  const [state, setState] = useState<{ about?: About; problem?: string }>();

  async function enter(code?: string): Promise<void> {
    const problem =
      code === undefined
        ? undefined
        : await post("/api/console/sign-in", { code }).then(() => undefined, messageOf);
    try {
      setState({ about: await request<About>("/api/console/about") });
    } catch (error) {
      const isStranger = error instanceof Refusal && error.status === 401;
      const cause = problem ?? (isStranger ? undefined : messageOf(error));
      setState((before) => (before?.about && !isStranger ? before : { problem: cause }));
    }
  }

  useEffect(() => {
    session.addEventListener("signed-out", () => setState((before) => (before?.about ? {} : before)));
    // A link that is pasted into an open console changes only the fragment.
    addEventListener("hashchange", () => {
      const code = takeCode();
      if (code !== undefined) void enter(code);
    });
    // The person may have signed in again in another tab, and the policies may have been reloaded.
    document.addEventListener("visibilitychange", () => document.hidden || void enter());
    void enter(takeCode());
  }, []);

  if (!state) return null;
  return state.about ? <Shell about={state.about} /> : <SignIn problem={state.problem} onSignedIn={enter} />;
}

revealEverywhere();
applyTheme();
render(<Console />, document.body);
