import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { settingsFor } from "../../../src/config/defaults.ts";
import { LiveConfig, readConfig } from "../../../src/config/live.ts";
import { salvageForAgent } from "../../../src/config/salvage.ts";
import { makeHome, put } from "../../support/home.ts";

const A_IS_OFF = "agents:\n  a:\n    enabled: false\n";
const recording = (settings) => ["a", "b"].filter((name) => settingsFor(settings, name).enabled).join("");

test.each([
  ["a typo under slack", `${A_IS_OFF}slack:\n  chanel: C1`, "b"],
  ["a syntax error above it", `slack:\n  operators: [U1\n${A_IS_OFF}`, "b"],
  ["an open quote above it", `slack:\n  channel: "C1\n${A_IS_OFF}`, "b"],
  ["a bare star", `${A_IS_OFF}slack:\n  operators: *`, "b"],
  ["Markdown fences", `\`\`\`yaml\n${A_IS_OFF}\`\`\`\n`, "b"],
  ["a second document", `http: {port: 1}\n---\n${A_IS_OFF}`, "b"],
  ["a typo beside it", `${A_IS_OFF}    working_stat: false`, "b"],
  ["a typo for another agent", `${A_IS_OFF}  b: {tools: {x: 1}, enabled: true}`, "b"],
  ["a misspelt value", "agents: {a: {enabled: flase}}", "b"],
  ["a misspelt key", "agents: {a: {enabeld: false}}", "b"],
  ["the opposite key", "agents: {a: {disabled: true}}", "b"],
  ["no space after the colon", "agents:\n  a:\n    enabled:false", "b"],
  ["a bare word", "agents: {a: off}", "b"],
  ["an anchor in an unknown section", "quiet: &quiet {working_state: no}\nagents: {a: {<<: *quiet, enabled: no}}", "b"],
  ["UTF-16", Buffer.from(`\ufeff${A_IS_OFF}`, "utf16le"), "b"],
  ["Latin-1", Buffer.from(`# café\n${A_IS_OFF}`, "latin1"), "b"],
  ["all off but one", "friction: {enabled: false, tool: x}\nagents: {b: {enabled: true}}", "b"],
  ["no switch at all", "slack: [\nfriction: {max_entries: x}\n# enabled: false", "ab"],
  ["a switch that is not ours", "slack: {enabled: false}", "ab"],
  ["a switch that is on", "agents:\n  a: {enabled: true\n", "ab"],
  ["an alias that holds itself", `loop: &loop [*loop]\n${A_IS_OFF}`, "b"],
  ["a misspelt switch that is on", "friction: {enabeld: true}", "ab"],
  ["a list for a file", "- a\n- b", "ab"],
  ["a misspelt section", A_IS_OFF.replace("agents", "agnets"), ""],
  ["a lost indent", "agents:\n  a:\n  enabled: false", ""],
  ["a tab", "agents:\n  a:\n\tenabled: false", ""],
  ["an indent too many", "slack:\n  agents:\n    a: {enabled: false}", ""],
  ["one agent inside another", "agents:\n  b:\n    a: {enabled: false}", ""],
  ["the section twice", `agents: {b: {tools: x}}\n${A_IS_OFF}`, ""],
  ["an alias across a syntax error", "friction: &off {enabled: false}\nslack: [\nagents: {a: *off}", ""],
  ["a file past the limit", A_IS_OFF + "#".repeat(2 ** 20), ""],
])("with %s in the config, the right agents record", async (_, text, expected) => {
  const { paths } = makeHome();
  put(paths.config, text);
  await expect(readConfig(paths)).rejects.toThrow();
  const { settings, note } = salvageForAgent(paths);
  expect(recording(settings)).toBe(expected);
  expect(note.includes("recording is off")).toBe(expected === "");
});

test("nobody records while the config can't be read", () => {
  const { paths } = makeHome();
  mkdirSync(paths.config, { recursive: true });
  expect(recording(salvageForAgent(paths).settings)).toBe("");
});

test("no single slip turns a disabled agent back on", async () => {
  const { paths } = makeHome();
  const good = `friction:\n  tools: [Grep]\n${A_IS_OFF}  b:\n    working_state: false\nslack:\n  operators: ["*"]\n`;
  const name = good.indexOf("  a:") + 2;
  for (let at = 0; at < good.length; at++) {
    // A slip in the name makes it another agent's, and nothing could tell.
    if (at === name) continue;
    for (const slip of ["", " ", "\t", ":", '"', "[", "x"]) {
      const text = good.slice(0, at) + slip + good.slice(at + 1);
      put(paths.config, text);
      const isBad = await readConfig(paths).then(
        () => false,
        () => true,
      );
      if (isBad) expect(recording(salvageForAgent(paths).settings), text).not.toContain("a");
    }
  }
});

test("a running process takes a switch from a bad edit, and loses none to one", async () => {
  const home = makeHome();
  home.configure("friction: {working_state_limit: 7}");
  const config = await LiveConfig.open(home.paths);
  for (const edit of [`${A_IS_OFF}slack: {chanel: C1}`, "agents: ["]) {
    home.configure(edit);
    await config.refresh();
    expect([recording(config.settings), config.settings.friction.working_state_limit]).toEqual(["b", 7]);
  }
  home.configure("agents: {}");
  await config.refresh();
  expect(recording(config.settings)).toBe("ab");
});
