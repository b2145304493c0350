import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ledgerLines } from "../corpus.ts";
import { startFakeSlack } from "../fakes.mjs";
import type { Group } from "../measure.ts";
import { startServer } from "../server.ts";
import { makeSite, SEED, scaled } from "../site.ts";

const LAPS = 5;
const ROUND = 1000;
const APPENDS = LAPS * ROUND * scaled(200);
const KEPT = 2000;

/** Minor signals are new on each lap. Majors recur and are few, since their alerts and copies are meant to be kept. */
function* soakLines(): Generator<string> {
  let majors = 0;
  for (let lap = 0; lap < LAPS; lap++) {
    for (const text of ledgerLines(APPENDS / LAPS, scaled(10_000), SEED)) {
      const line = JSON.parse(text);
      const severity = line.severity === "major" && majors++ % 100 === 0 ? "major" : "minor";
      const summary = severity === "major" ? line.summary : `${lap}: ${line.summary}`;
      yield JSON.stringify({ ...line, severity, summary, ts: new Date().toISOString() });
    }
  }
}

/**
 * A million appends to a ledger that is trimmed in place as protoAgent's is, with alerts, commands and resolves all
 * along. The ledger stays the same size, so the server should gain little more than the history of its resolves.
 */
export const soak: Group = async function* () {
  const slack = await startFakeSlack();
  // A list may be a moment behind the ledger. This one starts with entries, so an empty list is always a fault.
  const site = makeSite("S", slack.config);
  const server = await startServer(site, slack.env, ["--expose-gc"]);
  const { api } = server;
  await slack.connected();

  // The server forgets a stamp five seconds after the last one, and must be at rest to be compared.
  const atRest = () => sleep(6000).then(server.usage);
  let early = { heldMb: 0, files: 0 };
  let appended = 0;
  let step = "starting";
  // However the run ends, this says where it was. Node prints the error itself, and `startProgram` a server's death.
  process.once("exit", (code) => {
    if (code === 0) return;
    const lines = readFileSync(site.ledger, "utf8").split("\n").length - 1;
    console.error(`The soak stopped at "${step}", after ${appended} appends, with ${lines} lines in the ledger.`);
    for (const violation of new Set(slack.violations)) console.error(`Slack would have refused: ${violation}`);
  });
  const say = (text: string) => {
    step = `/friction ${text}`;
    return slack.command(text);
  };

  for (const line of soakLines()) {
    appendFileSync(site.ledger, `${line}\n`);
    if (++appended % ROUND !== 0) continue;
    step = "GET /api/friction";
    const list = await api.call("/api/friction?sort=severe&limit=1");
    const id = JSON.parse(list).items[0]?.id;
    if (!id) throw new Error(`The list is empty, though the ledger has open entries: ${list}`);
    for (const text of ["", "list timeout", `show ${id}`, `resolve ${id}`]) await say(text);
    if (appended % (10 * ROUND) === 0) await say("undo");
    if (appended % (100 * ROUND) === 0) await say("themes");
    step = "the trim, or the rest after it";
    const lines = readFileSync(site.ledger, "utf8").split("\n");
    writeFileSync(site.ledger, lines.slice(-KEPT - 1).join("\n"));
    if (appended === APPENDS / LAPS) early = await atRest();
  }
  const late = await atRest();

  const [what, against] = [`after ${APPENDS.toLocaleString("en")} appends`, "After a fifth of them"];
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
