import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutBulk } from "../../../src/ledger/json-bytes.ts";
import { makeHome } from "../../support/home.ts";
import { serveHere } from "./rig.ts";

test.each([
  ["1.6 million strings", `[${'"token=a",'.repeat(1_600_000)}1]`],
  ["deep nesting", `${'{"a":['.repeat(200_000)}${"]}".repeat(200_000)}`],
])("a hook call with %s is recorded, cut", async (_, input) => {
  const home = makeHome();
  const api = await serveHere(home);
  const { token } = await api.asAgent("a");
  const body = `{"tool_input":${input},"hook_event_name":"PostToolUseFailure","tool_name":"Search","error":"timed out"}`;
  const headers = { authorization: `Bearer ${token}` };
  expect((await fetch(new URL("/hooks/claude-code", api.url), { method: "POST", headers, body })).status).toBe(200);
  const [{ summary, detail }] = home.entries();
  expect(summary).toContain("TimeoutError");
  expect(JSON.parse(detail).error).toBe("timed out");
  expect(detail).not.toContain("token=a");
});

test("cutting leaves small JSON as it is, and any JSON valid", () => {
  const cut = (value) => withoutBulk(Buffer.from(JSON.stringify(value))).toString();
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 2 }), (value) => {
      expect(cut(value)).toBe(JSON.stringify(value));
      const deep = Array.from({ length: 30 }).reduce((inner) => [value, { inner }], value);
      expect(JSON.parse(cut({ deep, wide: Array(1100).fill([value]), last: 1 })).last).toBe(1);
      expect(JSON.parse(cut(Array(200).fill(value)))).toHaveLength(100);
    }),
    { seed: 6, numRuns: 40 },
  );
});

test("/mcp refuses a web page of another site", async () => {
  const home = makeHome();
  home.configure({ http: { public_url: "https://friction.example/console" } });
  const api = await serveHere(home);
  const { token } = await api.asAgent("a");
  const statusFrom = async (origin) =>
    (await fetch(new URL("/mcp", api.url), { headers: { authorization: `Bearer ${token}`, origin } })).status;
  for (const origin of ["https://other.example", "http://localhost.other.example", "null"])
    expect(await statusFrom(origin)).toBe(403);
  for (const origin of ["https://friction.example", "http://localhost:6274"])
    expect(await statusFrom(origin)).toBe(405);
});
