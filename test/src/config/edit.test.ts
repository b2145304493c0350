import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { editFriction } from "../../../src/config/edit.ts";
import { makeHome, put } from "../../support/home.ts";

const FILE = `# 1
friction: # 2
  # 3
  working_state_limit: 3 # 4

  # 5
  escape_hatch_exempt: # 6
    # 7
    - git # 8
    # 9
    - make # 10
    # 11
  tools: [read, grep] # 12
  # 13
  enabled: true # 14
  # 15

# 16
http:
  port: 0 # 17
`;
const commentsOf = (text) => text.match(/# \d+/g).sort();

async function edited(...edits) {
  const home = makeHome();
  put(home.paths.config, FILE);
  for (const changes of edits) await editFriction(home.paths, changes);
  return readFileSync(home.paths.config, "utf8");
}

const ALL = { working_state_limit: null, escape_hatch_exempt: null, tools: null, enabled: null };

test.each([
  ...Object.keys(ALL).map((key) => [[{ [key]: null }]]),
  [[ALL]],
  [[ALL, { tools: ["read"] }, { tools: null }]],
  [[{ escape_hatch_exempt: ["git"] }]],
  [[{ escape_hatch_exempt: ["make", "npm"], tools: ["grep"] }]],
  [[{ escape_hatch_exempt: [], tools: [] }]],
  [[{ escape_hatch_exempt: [] }, { escape_hatch_exempt: ["npm"] }]],
])("every comment outlasts %j", async (edits) => {
  const text = await edited(...edits);
  expect(commentsOf(text)).toEqual(commentsOf(FILE));
  const expected = Object.entries(Object.assign(parse(FILE).friction, ...edits)).filter(([, value]) => value !== null);
  expect(parse(text)).toEqual({ friction: Object.fromEntries(expected), http: { port: 0 } });
});

test("the comments of what is removed stay where it stood", async () => {
  expect(await edited({ escape_hatch_exempt: ["make"], tools: null })).toContain(
    "    # 7\n    # 8\n    # 9\n    - make # 10\n    # 11\n  # 12\n  # 13\n  enabled: true # 14\n",
  );
});
