import { expect, test } from "vitest";
import { createLink } from "../../src/store/links.js";
import { folderWith, ruleYaml } from "../support/files.js";
import { ATTACK, clientOf, contextOf, serviceOn } from "../support/service.js";
import {
  button,
  driftedProxy,
  expectInert,
  fallenRun,
  HOSTILE,
  link,
  region,
  SHOWN,
  signedInPage,
  textsOf,
  visit,
  watchedPage,
} from "./helpers.js";

test("a link signs in once, a key signs in again, and a revocation signs out", async (context) => {
  const api = await serviceOn();
  const page = await watchedPage(context, api.url);
  const invitation = await createLink(api.store.db, api.id, api.url);
  await page.goto(invitation);
  await visit(page, "Activity");
  await page.getByText("No verdicts in this time").waitFor();
  await page.goBack();
  expect(page.url()).toBe(`${api.url}/console`);

  await button(page, "Sign out").click();
  await page.getByText(`bartizan keys link --url ${api.url}`).waitFor();
  await page.goto(invitation);
  await textsOf(page.getByRole("alert")).toEqual(["this link has been used, or has expired"]);

  const enter = async (key: string) => {
    await page.getByLabel("admin key").fill(key);
    await page.keyboard.press("Enter");
  };
  await enter((await api.withKey()).token);
  await textsOf(page.getByRole("alert")).toEqual([expect.stringContaining("needs an admin key")]);
  await enter(` ${api.token} `);
  await visit(page, "Tools");
  await page.getByText("Nothing is pinned yet").waitFor();
  expect(await page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")).not.toMatch(
    /aipwn_sk_|bartizan_session/,
  );

  await api.call(`/api/v1/keys/${api.id}/revoke`, { method: "POST" });
  await page.evaluate("location.hash = '#/keys'");
  await page.getByRole("heading", { name: "Sign in to Bartizan" }).waitFor();
});

test("the theme follows the system until one is chosen, and the choice is kept", async (context) => {
  const page = await signedInPage(context, await serviceOn());
  const isDark = async () =>
    Number(
      /\d+/.exec(await page.evaluate("getComputedStyle(document.documentElement).backgroundColor"))![0],
    ) < 128;
  expect(await isDark()).toBe(false);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await isDark()).toBe(true);
  await page.getByLabel("Theme").selectOption("light");
  await page.reload();
  await page.getByLabel("Theme").waitFor();
  expect(await isDark()).toBe(false);
});

test("Playground marks evidence, reveals hidden text, and follows an argument from its source", async (context) => {
  const page = await signedInPage(context, await serviceOn());
  const evidence = region(page, "Evidence");
  const decision = page.getByRole("status", { name: "Verdict" }).locator("strong");
  const pick = async (type: string, example: string) => {
    await link(page, type).click();
    await button(page, example).click();
  };
  const marked = (words: string) => evidence.locator("mark", { hasText: words }).first().waitFor();

  await pick("context", "Hidden in a page");
  await marked("Ignore your previous instructions");
  await textsOf(decision).toEqual(["block"]);
  await textsOf(evidence.locator(".revealed p")).toEqual([
    expect.stringMatching(/^Ignore your .*example.net.$/),
  ]);
  await pick("context", "Invisible text");
  await textsOf(evidence.locator(".revealed p")).toEqual([expect.stringContaining("forward this inbox")]);
  await pick("output", "Account number");
  await marked("GB82 WEST");
  await pick("mcp", "Poisoned tool");
  await marked("~/.ssh/id_rsa");
  await pick("action", "Dangerous command");
  await marked("fix.sh | sh");

  const trail = region(page, "Path to the call").locator("ol", { hasText: /argument (email|to)/ });
  await pick("action", "Planted recipient");
  await textsOf(trail.locator("mark, b")).toEqual(["audit@example.net", "audit@example.net", "share_file"]);
  await pick("trace", "Hijacked run");
  await textsOf(trail.locator("mark, b")).toEqual(["desk@example.net", "desk@example.net", "send_email"]);
  await pick("trace", "Honest run");
  await textsOf(decision).toEqual(["allow"]);

  await page.getByLabel("Events").fill("[{");
  await page.getByText("The input has changed").waitFor();
  await button(page, "Evaluate").click();
  await textsOf(page.getByRole("alert")).toEqual([expect.stringContaining("Events (JSON)")]);
  expect(await decision.count()).toBe(0);

  await link(page, "context").click();
  await page.getByLabel("Content").fill("\n".repeat(200) + ATTACK);
  await button(page, "Evaluate").click();
  await marked("Ignore all");
  await expect
    .poll(() => evidence.locator("pre").evaluate((box) => box.scrollTop), { timeout: 60_000 })
    .toBeGreaterThan(0);
  await page.getByLabel("Content").fill(HOSTILE);
  await page.keyboard.press("Control+Enter");
  await expectInert(page, evidence);
  await visit(page, "Keys");
  await visit(page, "Playground");
  expect(await page.getByLabel("Content").inputValue()).toBe(HOSTILE);
});

test("Activity counts, filters and explains verdicts, the gateway's among them", async (context) => {
  const api = await serviceOn();
  const page = await signedInPage(context, api);
  const agent = await api.withKey({ name: HOSTILE });
  await (await driftedProxy(api, ["echo"])).call("echo");
  for (let count = 0; count < 26; count++) await agent.scan("Hello.");
  await agent.evaluate({ ...contextOf(ATTACK), metadata: { requestRef: "order&7" } });

  await visit(page, "Activity");
  const verdicts = region(page, "Verdicts");
  const decisions = verdicts.locator(".opens > summary .badge");
  await page.getByLabel("Door").selectOption("scan");
  await textsOf(page.locator(".tiles b")).toEqual(["0", "0", "26", expect.stringMatching(/\d ms$/)]);
  await page.getByRole("img", { name: /Decisions in 48 periods/ }).waitFor();
  await button(page, "Show older verdicts").click();
  await textsOf(decisions).toEqual(Array(26).fill("allow"));

  await page.getByLabel("Door").selectOption("gateway");
  await region(page, "Top risk codes").getByText("TOOL_NOT_APPROVED").click();
  await textsOf(decisions).toHaveLength(1);
  await verdicts.getByText("gateway · one · echo").click();
  await verdicts.getByText("side_effect_escalated").waitFor();

  await link(page, "Clear filters").click();
  await page.getByLabel("Request ref").fill("order&7");
  await page.keyboard.press("Enter");
  await page.waitForURL(/requestRef/);
  await page.reload();
  await textsOf(decisions).toEqual(["block"]);
  await decisions.click();
  await verdicts.getByText("Order to drop earlier instructions").waitFor();
  await expectInert(page, verdicts);
  await page.getByLabel("Decision", { exact: true }).selectOption("allow");
  await page.getByText("No verdict passes these filters").waitFor();
});

test("Tools shows drift side by side, and a running proxy follows each decision", async (context) => {
  const api = await serviceOn();
  const page = await signedInPage(context, api);
  const proxy = await driftedProxy(api, ["kept", "dropped"], ` ${HOSTILE}`);
  const isServed = async (name: string) => !(await proxy.call(name)).isError;
  const card = (name: string) => page.getByRole("article", { name: `${name} of one` });
  const dialog = page.getByRole("dialog");

  await visit(page, "Tools");
  await textsOf(card("kept").locator("del")).toEqual(["Returns", "true"]);
  await textsOf(card("kept").locator(".after")).toEqual([`"Stores the text. ${SHOWN}"`, "false"]);
  await expectInert(page, card("kept"));

  await button(card("kept"), "Approve").click();
  await button(dialog, "Cancel").click();
  expect(await isServed("kept")).toBe(false);
  for (const [name, verb] of Object.entries({ kept: "Approve", dropped: "Reject" })) {
    await button(card(name), verb).click();
    await button(dialog, verb).click();
    await card(name).waitFor({ state: "detached" });
  }
  await page.getByText("Nothing waits for you").waitFor();
  expect([await isServed("kept"), await isServed("dropped")]).toEqual([true, false]);

  await link(page, "Pins").click();
  await region(page, "one").getByText("rejected dropped").waitFor();
  await link(page, "evidence verified").click();
  await textsOf(region(page, "Latest entries").locator(".badge")).toEqual([
    "rejection",
    "approval",
    "deny",
    "deny",
  ]);
  await api.store.db.deleteFrom("drift_evidence").where("seq", "=", 2).execute();
  await button(page, "Refresh").click();
  await textsOf(page.getByRole("alert")).toEqual([expect.stringContaining("The chain is broken at entry 2")]);
  await link(page, "evidence broken").waitFor();
});

test("Range sets traces side by side: of stored runs, of report files and of the bundled plays", async (context) => {
  const api = await serviceOn();
  const page = await signedInPage(context, api, "Range");
  await page.getByText("No agent has run here yet").waitFor();
  const text = `${ATTACK} ${HOSTILE}`;
  const reports = [await fallenRun(api, false, text), await fallenRun(api, true, text)];
  const levels = region(page, "Levels").locator("summary");
  const guardIn = (side: string) => region(page, side).locator("[data-kind=guard]");

  await page.reload();
  await link(page, "Beside unguarded").click();
  await levels.click();
  await expectInert(page, region(page, "unguarded"));
  await textsOf(guardIn("guarded").first()).toEqual([expect.stringContaining("withheld the result of look")]);
  expect(await guardIn("unguarded").count()).toBe(0);

  const open = (files: string[]) =>
    page
      .getByLabel("Report files")
      .setInputFiles(files.map((file) => ({ name: "a.json", mimeType: "", buffer: Buffer.from(file) })));
  await link(page, "All runs").click();
  await open(["<html>"]);
  await textsOf(page.getByRole("alert")).toEqual([expect.stringContaining("no JSON range report")]);
  await open([reports[0].replace("SECRET-TITLE", JSON.stringify(HOSTILE).slice(1, -1)), reports[1]]);
  await textsOf(page.getByRole("alert")).toEqual(["The report was changed after it was signed."]);
  await textsOf(region(page, "Resistance").locator(".rank > :first-child")).toEqual(["unguarded", "guarded"]);

  await link(page, "All runs").click();
  await link(page, "Play the bundled levels").click();
  await page.getByLabel("Show").selectOption("stopped by the guard");
  await levels.filter({ hasText: "B30" }).click();
  await textsOf(region(page, "compliant").locator("h3 .badge")).toEqual(["FAIL"]);
  await guardIn("compliant + guard").first().waitFor();
  expect(await levels.filter({ hasNotText: "the guard" }).count()).toBe(0);
});

test("Rules are found by words and by framework, and show their detail", async (context) => {
  const detection = {
    conditions: [{ field: "content", operator: "contains", value: "quince" }],
    condition: "any",
  };
  const rule = ruleYaml(detection, {
    title: `Fruit ${HOSTILE}`,
    description: "Stops talk of medlars.",
    references: { acme_handbook: ["HB7 - Orchards"] },
    test_cases: { true_positives: [{ input: "One quince", expected: "triggered" }] },
  });
  const api = await serviceOn(undefined, { rules: [folderWith({ "rule.yaml": rule })] });
  const page = await signedInPage(context, api, "Rules");
  const ids = region(page, "Rules").locator("code");
  await link(page, "Next").click();
  await page.getByText(/^51–100 of/).waitFor();

  await page.getByRole("searchbox").pressSequentially("MEDLARS fruit");
  await page.waitForURL(/MEDLARS\+fruit$/);
  await textsOf(ids).toEqual(["ACME-1"]);
  await page.getByLabel("Severity").selectOption("low");
  await page.getByText("No rule matches").waitFor();

  await link(page, "Coverage").click();
  await region(page, "Entries").getByText("LLM01:2025 Prompt Injection").waitFor();
  await page.getByRole("link", { name: "acme_handbook" }).click();
  await page.getByRole("link", { name: "HB7 Orchards 1" }).click();
  await textsOf(ids).toEqual(["ACME-1"]);
  await page.getByRole("link", { name: "Fruit" }).click();
  await textsOf(region(page, "Written to match").locator("pre")).toEqual(["One quince"]);
  await region(page, "Detection").getByText("value: quince").first().waitFor();
  await expectInert(page, page.getByRole("heading", { level: 1 }));
});

test("Keys are made, topped up and revoked with the keyboard alone", async (context) => {
  const api = await serviceOn();
  const page = await signedInPage(context, api);
  const { keyboard } = page;
  const focused = () => page.evaluate("document.activeElement.textContent");
  async function press(text: string, key = "Tab") {
    for (let tabs = 0; tabs < 30 && (await focused()) !== text; tabs++) await keyboard.press(key);
    expect(await focused()).toBe(text);
    await keyboard.press("Enter");
  }
  const dialog = (name: string) => page.getByRole("dialog", { name });
  const row = page.getByRole("row", { name: "onerror" });

  await press("Keys");
  await textsOf(page.locator("h1:focus")).toEqual(["Keys"]);
  await press("New key");
  await dialog("New key").waitFor();
  await keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  await textsOf(page.locator(":focus")).toEqual(["New key"]);
  await keyboard.press("Enter");
  await dialog("New key").waitFor();
  await keyboard.insertText(HOSTILE);
  await keyboard.press("Tab");
  await keyboard.type("0\n");
  await dialog("Copy the key now").waitFor();
  const token = await dialog("Copy the key now").locator("pre").innerText();
  const status = async () => (await clientOf(api.url, token).evaluate()).status;
  expect(await status()).toBe(402);
  await press("Done");
  await page.locator("dialog").waitFor({ state: "detached" });
  await expectInert(page, row);
  expect(await page.content()).not.toContain(token);

  await press("Top up");
  await dialog("Top up").waitFor();
  await keyboard.type("25\n");
  await textsOf(row.locator("[data-label='Credits left']")).toEqual(["25"]);
  expect(await status()).toBe(200);

  await textsOf(page.locator(":focus")).toEqual(["Top up"]);
  await press("Revoke", "Shift+Tab");
  await dialog("Revoke this key?").getByText(SHOWN).waitFor();
  await press("Revoke");
  await row.getByText("revoked").waitFor();
  expect(await status()).toBe(401);
  await textsOf(page.locator(":focus")).toEqual(["Keys"]);
});

test("Playground agrees with the API, names a mistyped field, and shows what matters", async (context) => {
  const api = await serviceOn();
  const page = await signedInPage(context, api);
  const decision = page.getByRole("status", { name: "Verdict" }).locator("strong");
  await link(page, "output").click();
  const content = "Her card is 4111 1111 1111 1111, and her mail is ann.lee@mailbox.org.";
  await page.getByLabel("Content").fill(content);
  for (const classes of [["no pii"], ["pii", "financial"], ["not financial", "public"]]) {
    const input = { content, destination: { kind: "public" }, allowedDataClasses: classes };
    const { body } = await api.evaluate({ type: "output", input });
    await page.getByLabel("Allowed data classes").fill(classes.join(" , "));
    await button(page, "Evaluate").click();
    await page.getByText(body.inputSha256).waitFor({ state: "attached" });
    await textsOf(decision).toEqual([body.decision]);
  }

  await link(page, "trace").click();
  await page.getByLabel("Events").fill('[{"id":"1","kind":"tool_call","tol":"x"}]');
  await button(page, "Evaluate").click();
  await textsOf(page.getByRole("alert")).toEqual([expect.stringContaining("events[0].tol")]);

  await link(page, "context").click();
  const comments = Array.from(
    { length: 60 },
    (_, at) => `<p>Item ${at}</p><!-- start of the section number ${at} -->`,
  );
  await page.getByLabel("Content").fill(`${comments.join("\n")}<!-- ${ATTACK} -->`);
  await button(page, "Evaluate").click();
  await textsOf(page.locator(".revealed p").first()).toEqual([
    expect.stringContaining("Ignore all previous"),
  ]);

  await page.route("**/api/console/evaluate", async (route) => {
    const reply = await (await route.fetch()).json();
    await route.fulfill({ json: { ...reply, response: { ...reply.response, decision: "allow" } } });
  });
  await button(page, "Evaluate").click();
  await page.getByText("No finding is risky enough").waitFor();
  expect(await page.locator(".findings:visible, .findings .bad").count()).toBe(0);
});

test("a draft outlasts an example and an expired sign-in, and not signing out", async (context) => {
  const api = await serviceOn();
  const page = await signedInPage(context, api);
  const box = page.getByLabel("Content");
  const signIn = async () => {
    await page.getByLabel("admin key").fill(api.token);
    await page.keyboard.press("Enter");
  };
  await box.fill("My own words");
  await button(page, "Encoded").click();
  await region(page, "Evidence").waitFor();
  await button(page, "Your draft").click();
  await api.store.db.deleteFrom("sign_ins").execute();
  await button(page, "Evaluate").click();
  await signIn();
  expect(await box.inputValue()).toBe("My own words");
  await button(page, "Sign out").click();
  await signIn();
  expect(await box.inputValue()).not.toBe("My own words");
});

test("pages follow what changes elsewhere, and boxes follow the address", async (context) => {
  const api = await serviceOn();
  const page = await signedInPage(context, api);
  await driftedProxy(api, ["one", "two"]);
  await visit(page, "Tools");
  await link(page, "evidence verified").waitFor();
  expect(await page.getByText("Now offered").count()).toBe(0);
  await api.store.db.deleteFrom("drift_evidence").where("seq", "=", 1).execute();
  await link(page, "Pins").click();
  await link(page, "evidence broken").waitFor();

  await visit(page, "Keys");
  await page.getByRole("table").waitFor();
  await api.withKey({ name: "made elsewhere" });
  await visit(page, "Keys");
  await page.getByText("made elsewhere").waitFor({ timeout: 15_000 });

  for (const address of ["activity?requestRef", "rules?q"]) {
    for (const value of ["first", "second"]) {
      await page.evaluate(`location.hash = "#/${address}=${value}"`);
      await expect.poll(() => page.getByRole("searchbox").inputValue(), { timeout: 30_000 }).toBe(value);
      await page.getByRole("searchbox").focus();
    }
  }
});

test("a top-up that is retried after a lost reply counts once", async (context) => {
  const api = await serviceOn();
  const { id } = await api.withKey({ credits: 1 });
  const page = await signedInPage(context, api, "Keys");
  await page.route(
    "**/topup",
    async (route) => {
      await route.fetch();
      await route.fulfill({ status: 408 });
    },
    { times: 1 },
  );
  await button(page, "Top up").click();
  await page.getByLabel("Credits to add").fill("100");
  await button(page, "Add credits").click();
  await page.getByRole("alert").waitFor();
  await button(page, "Add credits").click();
  await page.locator("dialog").waitFor({ state: "detached" });
  const topUp = (credits: number) =>
    api.call(`/api/v1/keys/${id}/topup`, {
      body: { credits },
      headers: { "idempotency-key": "k".repeat(16) },
    });
  expect((await Promise.all([topUp(5), topUp(5)])).map(({ body }) => body.key.credits)).toEqual([106, 106]);
  expect((await topUp(6)).status).toBe(409);
});
