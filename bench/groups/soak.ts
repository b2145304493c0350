import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ledgerLines } from "../corpus.ts";
import { startFakeSlack } from "../fakes.mjs";
import type { Group } from "../measure.ts";
import { startServer } from "../server.ts";
import { makeSite, SEED, scaled } from "../site.ts";

const APPENDS = scaled(1_000_000);
const LAPS = 5;
const ROUND = 1000;
const KEPT = 2000;

/** Minor signals are new on each lap. Major ones recur, since an alert's record is meant to be kept for 30 days. */
function* soakLines(): Generator<string> {
  for (let lap = 0; lap < LAPS; lap++) {
    for (const text of ledgerLines(APPENDS / LAPS, scaled(10_000), SEED)) {
      const line = JSON.parse(text);
      const summary = line.severity === "major" ? line.summary : `${lap}: ${line.summary}`;
      yield JSON.stringify({ ...line, summary, ts: new Date().toISOString() });
    }
  }
}

/**
 * A million appends to a ledger that is trimmed in place as protoAgent's is, with alerts, commands and resolves all
 * along. The ledger stays the same size, so whatever the server gains, it has leaked.
 */
export const soak: Group = async function* () {
  const slack = await startFakeSlack();
  const site = makeSite("empty", slack.config);
  const server = await startServer(site, slack.env, ["--expose-gc"]);
  const { api } = server;
  await slack.connected();

  // The server forgets a stamp five seconds after the last one, and must be at rest to be compared.
  const atRest = () => sleep(6000).then(server.usage);
  let early = { heldMb: 0, files: 0 };
  let appended = 0;
  for (const line of soakLines()) {
    appendFileSync(site.ledger, `${line}\n`);
    if (++appended % ROUND !== 0) continue;
    const { items } = JSON.parse(await api.call("/api/friction?sort=severe&limit=1"));
    for (const text of ["", "list timeout", `show ${items[0].id}`, `resolve ${items[0].id}`]) await slack.command(text);
    if (appended % (10 * ROUND) === 0) await slack.command("undo");
    if (appended % (100 * ROUND) === 0) await slack.command("themes");
    writeFileSync(
      site.ledger,
      readFileSync(site.ledger, "utf8")
        .split("\n")
        .slice(-KEPT - 1)
        .join("\n"),
    );
    if (appended === APPENDS / LAPS) early = await atRest();
  }
  const late = await atRest();

  const [what, against] = ["after 1,000,000 appends", "After 200,000"];
  yield {
    what: `Heap and buffers ${what}`,
    ours: late.heldMb,
    baseline: early.heldMb,
    unit: "MB",
    against,
    target: { within: 1.1 },
  };
  yield {
    what: `Open files ${what}`,
    ours: late.files,
    baseline: early.files,
    unit: "files",
    against,
    target: { within: 1.1 },
  };
  await server.stop();
  await slack.close();
};
