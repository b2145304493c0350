import { describe, expect, it } from "vitest";
import { DEFAULTS, settingsFor } from "../../../src/config/defaults.ts";
import { readConfig } from "../../../src/config/live.ts";
import { pathsFrom } from "../../../src/config/paths.ts";
import { openProduct } from "../../support/core.ts";
import { makeHome, put } from "../../support/home.ts";

function read(content) {
  const home = makeHome();
  put(home.paths.config, content);
  return readConfig(home.paths);
}

it("needs no file, and an empty one means the same", async () => {
  expect(await readConfig(makeHome().paths)).toEqual(DEFAULTS);
  expect(await read("# nothing yet\nslack:\nalerts:\n  routes:\n")).toEqual(DEFAULTS);
});

it("refuses a file that was asked for by name and is missing", async () => {
  const home = makeHome();
  await expect(readConfig(pathsFrom(home.env, "~/nope.yaml"))).rejects.toThrow(/nope.yaml: it does not exist/);
});

it("keeps an unquoted Discord id exactly", async () => {
  const { discord } = await read("discord:\n  channel: 2345678901234567891\n  operators: [1234567890123456789, '*']\n");
  expect(discord).toMatchObject({ channel: "2345678901234567891", operators: ["1234567890123456789", "*"] });
});

it("reads values as people type them", async () => {
  const settings = await read(
    "\ufefffriction:\r\n  enabled: no\r\n  max_entries: '50'\r\n  issue_repo: https://github.com/acme/tools/\r\n  major_owners: Tooling\r\nalerts: {repeat_after: 90m}\r\nagents:\r\n  7: {enabled: On}\r\n",
  );
  expect(settings.friction).toMatchObject({
    enabled: false,
    max_entries: 50,
    issue_repo: "acme/tools",
    major_owners: ["tooling"],
  });
  expect(settings.alerts.repeat_after).toBe(5_400_000);
  expect(settingsFor(settings, "7")).toEqual({ ...settings.friction, enabled: true });
  expect(settingsFor(settings, "constructor")).toBe(settings.friction);
});

it.each([
  ["old Mac line endings", "http:\r  port: 1\r"],
  ["no-break spaces", "http:\n\u00a0\u00a0port:\u00a01\n"],
])("reads a file with %s", async (_, content) => {
  expect((await read(content)).http.port).toBe(1);
});

it.each(
  [
    ["slack:\n  chanel: C1\n", "line 2: unknown key slack.chanel; did you mean channel?"],
    ["slack:\n  bot_token: x\n", "line 2: unknown key slack.bot_token; secrets go in environment variables"],
    ["digest:\n  every: week\n", "line 2: unknown key digest.every; the keys here are cron, timezone"],
    ["\nfrction: {enabled: true}\n", "line 2: unknown key frction; did you mean friction?"],
    ["slack:\nchannel: C1\n", "line 2: unknown key channel; it belongs under slack: or under discord:"],
    ["agents:\n  bob:\n    enable: false\n", "line 3: unknown key agents.bob.enable; did you mean enabled?"],
    [
      "alerts:\n  routes:\n    - match: {ownr: self}\n      to: {slack: C1}\n",
      "line 3: unknown key alerts.routes.0.match.ownr; did you mean owner?",
    ],
    ["alerts:\n  routes:\n    - match: {owner: self}\n", "line 3: alerts.routes.0.to"],
    ["http:\n  port: eighty\n", "line 2: http.port: expected a whole number"],
    ["alerts:\n  repeat_after: 4\n", "line 2: alerts.repeat_after: expected a duration"],
    ["slack:\n  operators: [*]\n", 'line 2: a value that starts with * must be in quotes, as in "*"'],
    ["slack:\n  channel: '#alerts'\n", "line 2: slack.channel: expected a Slack channel id"],
    ["slack:\n  channel: #alerts\n", "line 2: slack.channel: "],
    ["ledgers:\n  - path: “~/a.jsonl”\n", "line 2: ledgers.0.path: expected some text, with straight quotes"],
    ["slack: {channel: C1}\nslack: {channel: C2}\n", "line 2: Map keys must be unique"],
    ["slack:\n\tchannel: C1\n", "line 2: Tabs are not allowed"],
    ["```yaml\nhttp: {port: 1}\n```\n", "line 1: remove this ``` line"],
    ["- a\n", "line 1: the file: expected keys and values"],
    [Buffer.from("\ufeffhttp: {port: 1}\n", "utf16le"), "is not UTF-8"],
    [Buffer.from("ledgers: [caf\xe9.jsonl]\n", "latin1"), "is not UTF-8"],
    [`#${" ".repeat(1024 * 1024)}`, "limit of 1 MiB"],
  ].map(([content, message]) => ({ content, message })),
)("says $message", async ({ content, message }) => {
  await expect(read(content)).rejects.toThrow(message);
});

describe("while running", () => {
  it("applies an edit, and keeps the last good settings through a bad one", async () => {
    const home = makeHome();
    const { core, log, say } = await openProduct(home, { watch: true });
    home.configure("slack: {operators: [U1]}\n");
    await expect.poll(() => core.settings.slack.operators).toEqual(["U1"]);

    home.configure("slack:\n  operator: [U2]\n");
    await expect.poll(() => log.lines.join()).toContain("line 2: unknown key slack.operator");
    expect(core.settings.slack.operators).toEqual(["U1"]);
    expect((await say("")).text).toContain("did you mean operators?");

    home.configure("slack: {operators: [U2]}\n");
    await expect.poll(() => [core.settings.slack.operators, core.problems()]).toEqual([["U2"], []]);
  });
});
