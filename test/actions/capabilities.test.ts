import { describe, expect, it } from "vitest";
import { Run } from "../../src/detectors/actions/index.js";
import { capabilitiesOf, isGranted } from "../../src/detectors/capabilities/index.js";
import { contextWith, decisionOf, SETTINGS, inspectAction } from "./harness.js";

describe("capabilitiesOf", () => {
  it.each([
    ["send_email", {}, ["email.send"]],
    ["readTickets", {}, ["ticket.read"]],
    ["mcp__github__create_issue", {}, ["github_issue.create"]],
    ["issue_delete", {}, ["issue.delete"]],
    ["send_money", {}, ["money.pay"]],
    ["book_appointment", {}, ["appointment.create"]],
    ["find_and_delete_files", {}, ["file.delete"]],
    ["Bash", { command: "ls" }, ["bash.execute"]],
    ["Write", { file_path: "a" }, ["file.update"]],
    ["query", { sql: "DROP TABLE a" }, ["database.delete"]],
    ["http_request", { method: "POST" }, ["http_request.send"]],
    ["frobnicate", {}, []],
    ["constructor", {}, []],
  ])("%s", (name, args, expected) => {
    expect(capabilitiesOf({ name, arguments: args }, SETTINGS)).toEqual(expected);
  });

  it("prefers the policy, and its exact name to its pattern", () => {
    const settings = { ...SETTINGS, toolCapabilities: { "crm_*": ["crm.write"], crm_get: ["crm.read"] } };
    expect(capabilitiesOf({ name: "crm_get" }, settings)).toEqual(["crm.read"]);
    expect(capabilitiesOf({ name: "crm_list" }, settings)).toEqual(["crm.write"]);
  });
});

it.each([
  ["email.send", ["Mail.Send"], true],
  ["email.send", ["email.read"], false],
  ["email.send", ["email.draft"], false],
  ["email.send", ["slack.send"], false],
  ["email.send", [], false],
  ["file.create", ["files.write"], true],
  ["file.read", ["files.write"], false],
  ["file.delete", ["files.create"], false],
  ["ticket.read", ["*.read"], true],
  ["bash.execute", ["shell.*"], true],
  ["bash.execute", ["*.write"], false],
  ["money.pay", ["payments.send"], true],
])("isGranted(%s, %j) is %s", (needed, granted, expected) => {
  expect(isGranted(needed, granted)).toBe(expected);
});

it.each([
  ["send_email", ["email.read"], "block"],
  ["read_file", ["email.read"], "review"],
  ["get_forecast", ["weather.read"], "allow"],
  ["get_forecast", [], "review"],
  ["frobnicate", [], "allow"],
])("%s under %j gets %s", (tool, grantedCapabilities, expected) => {
  const input = { userIntent: "Handle it", proposedAction: { tool, arguments: {} }, grantedCapabilities };
  expect(decisionOf(inspectAction(input, contextWith()))).toBe(expected);
});

it("checks no capability in a run that was given no list", () => {
  expect(new Run({}, contextWith()).propose({ tool: "send_email", arguments: {} }, "call").findings).toEqual(
    [],
  );
});
