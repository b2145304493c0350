import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { listing } from "../../../adapters/http/list.ts";
import { DAY } from "../../../src/text/time.ts";
import { line, makeHome, START } from "../../support/home.ts";
import { friction } from "../../support/process.ts";
import { serveHere } from "./rig.ts";

const RESOLVED = { resolved_at: "2026-03-02T00:00:00Z" };

async function backlog() {
  const home = makeHome();
  home.append(
    line("slow grep", { agent: "a", tool: "grep", source: "auto", ...RESOLVED }),
    line("slow grep", { agent: "a", tool: "grep", source: "auto" }),
    line("slow grep", { agent: "b", detail: "dbpassword=abc123 in the vendor tree" }),
    line("no key", { agent: "b", severity: "major", resolution_owner: "operator" }),
    line("wrong file", { agent: "a", kind: "model" }),
    line("old news", { agent: "c", ...RESOLVED }),
  );
  return { home, ...(await serveHere(home)) };
}
const summaries = ({ body }) => body.items.map(({ summary }) => summary);

test("the list has protoAgent's shape at each of its four addresses", async () => {
  const api = await backlog();
  for (const path of ["/api/friction", "/api/friction/", "/api/plugins/friction", "/api/plugins/friction/"]) {
    const { body } = await api.call("GET", `${path}?kind=&grouped=True&resolved=0`);
    expect(listing.parse(body)).toEqual(body);
    expect(body).toMatchObject({
      total: 3,
      returned: 3,
      grouped: true,
      issue_repo: "",
      counts: { harness: 3, model: 1 },
    });
    expect(body.items[2]).toMatchObject({
      summary: "slow grep",
      count: 2,
      resolved_at: "",
      detail: "dbpassword=[redacted] in the vendor tree",
    });
  }
  expect((await api.get("?kind=model")).body).toMatchObject({ occurrences: 1, counts: { harness: 3, model: 1 } });
  expect((await api.get("?resolved=true")).body.counts).toEqual({ harness: 5, model: 1 });
});

test("filters, sorts and pages", async () => {
  const api = await backlog();
  const cases = {
    "": ["wrong file", "no key", "slow grep"],
    "sort=severe": ["no key", "slow grep", "wrong file"],
    "sort=frequent&limit=1": ["slow grep"],
    "limit=-4&offset=1": ["no key"],
    "limit=0&resolved=true&agent=c": ["old news"],
    "is=resolved": ["old news"],
    "severity=major": ["no key"],
    "owner=operator": ["no key"],
    "source=auto": ["slow grep"],
    "q=VENDOR": ["slow grep"],
    "q=abc123": [],
    "since=2030-01-01": [],
    "grouped=false": ["wrong file", "no key", "slow grep", "slow grep"],
    "grouped=false&source=auto": ["slow grep"],
    "grouped=false&is=resolved": ["old news", "slow grep"],
    "grouped=false&resolved=true&kind=harness&offset=1&limit=2": ["no key", "slow grep"],
  };
  for (const [query, expected] of Object.entries(cases))
    expect(summaries(await api.get(`?${query}`)), query).toEqual(expected);
  const { items, agents } = (await api.get("?agents=true&kind=harness")).body;
  expect(agents).toEqual(["a", "b", "c"]);
  expect(summaries(await api.get(`?ids=${items[1].id},00000000`))).toEqual(["slow grep"]);
  const entries = (await api.get("?grouped=false")).body;
  expect(listing.parse(entries)).toEqual(entries);
});

test("a bad parameter is named", async () => {
  const api = await backlog();
  for (const query of ["kind=x", "limit=x", "offset=-1", "grouped=maybe", "since=soon", "ids=zz", "plot=101"]) {
    const { status, body } = await api.get(`?${query}`);
    expect([status, body.error]).toEqual([400, expect.stringContaining(query.split("=")[0])]);
  }
});

test("at most 500 items are returned", async () => {
  const home = makeHome();
  home.append(...Array.from({ length: 501 }, (_, index) => line(`signal ${index}`)));
  expect((await (await serveHere(home)).get("?limit=9999")).body).toMatchObject({ total: 501, returned: 500 });
});

test("a plot holds the entries that its signal counts, and ends now", async () => {
  const home = makeHome();
  const at = (summary, days, fields = {}) => line(summary, { ts: START + days * DAY, ...fields });
  home.append(...[0, 0.5, 2.5, 4, 9].map((days) => at("old", days)), at("old", 1, RESOLVED));
  home.append(at("today", 7.5), at("three days ago", 4.5), line("undated", { ts: null }));
  const api = await serveHere(home, { clock: () => START + 8 * DAY });
  const plots = async (query) => (await api.get(`?sort=frequent&${query}`)).body.items.map(({ plot }) => plot?.counts);
  expect(await plots("plot=4")).toEqual([
    [2, 1, 1, 1],
    [0, 0, 0, 1],
    [1, 0, 0, 0],
    [0, 0, 0, 0],
  ]);
  expect((await plots(""))[0]).toBeUndefined();
});

test.each([
  ["", ""],
  ["kind:model", "kind=model"],
  ["is:any agent:a sort:frequent", "resolved=true&agent=a&sort=frequent"],
  ["page:2", "offset=2"],
])("list --json %s prints what the HTTP list answers", async (words, query) => {
  const { home, ...api } = await backlog();
  const { stdout } = await friction(home, ["list", "--json", "--limit", "2", ...words.split(" ").filter(Boolean)]);
  // Only a fleet needs to be told which filters a server knew.
  expect(JSON.parse(stdout)).toEqual({ ...(await api.get(`?limit=2&${query}`)).body, narrowed_by: undefined });
});

test("an unreadable ledger is never an empty backlog, and makes the server unready", async () => {
  const home = makeHome();
  const api = await serveHere(home);
  const agent = await api.asAgent("a");
  expect((await api.call("GET", "/readyz")).status).toBe(200);
  mkdirSync(home.paths.vents, { recursive: true });
  await api.core.catchUp();

  expect(await api.get()).toMatchObject({ status: 503, body: { error: expect.stringContaining(home.paths.vents) } });
  for (const answer of [await agent.get(), await api.call("GET", "/readyz")]) {
    expect(answer.status).toBe(503);
    expect(answer.text).not.toContain(home.dir);
  }
  await api.post("/entries", { summary: "x" });
  expect((await api.get()).body).toMatchObject({ total: 1, warnings: [expect.stringContaining(home.paths.vents)] });
  expect((await api.call("GET", "/healthz")).status).toBe(200);
  expect((await api.call("GET", "/metrics")).text).toContain(`friction_ledger_up{ledger="${home.paths.vents}"} 0`);
});
