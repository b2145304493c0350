import { expect, test } from "vitest";
import { machine, startHub } from "./rig.ts";

const vent = (start, timestamp, fields = {}) =>
  `${JSON.stringify({ timestamp, message: start + " and so on".repeat(25), ...fields })}\n`;

test("long vents that 0.2.0 pushed are not pushed again, whether it masked them or not", async () => {
  const hub = await startHub();
  // The ids are those that the release's own build gave these lines.
  const from = (push_id) => ({ agent: "a", pushed_by: "ci", push_id });
  hub.home.append(
    vent("one PASS=trombone x", "2026-03-01T10:00:00Z", from("huu8hiiq3n@ci")),
    vent("two token=[redacted] x", "2026-03-01T10:00:01Z", from("1ll8psjxmoi@ci")),
  );
  expect(Object.keys(await hub.counts())).toHaveLength(2);
  const ci = machine(hub.url, await hub.pushToken("ci"));
  ci.append(
    vent("one PASS=trombone x", "2026-03-01T10:00:00Z"),
    vent("two token=abc123 x", "2026-03-01T10:00:01Z"),
    vent("three token=abc123 x", "2026-03-01T10:00:02Z"),
  );
  expect(await ci.push()).toMatchObject({ added: 1 });
  await ci.cli("resolve", "two token");
  expect(await ci.push()).toMatchObject({ added: 0 });
  expect(Object.keys(await hub.counts()).map((summary) => summary.split(" ")[0])).toEqual(["three", "one"]);
});
