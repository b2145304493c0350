import { record } from "../../commands/agent/record.ts";
import { vent } from "../../commands/agent/vent.ts";
import { signalId } from "../../src/backlog/signal.ts";
import { messageOf } from "../../src/errors.ts";
import { DAY, SECOND } from "../../src/text/time.ts";
import { QUESTION, RECURRING } from "./demo-reports.ts";
import type { Part } from "./server.ts";

const TRY_EVERY = 3 * SECOND;
const STUMBLERS = ["builder", "reviewer"];

/** Scripted agents that use the real tools: one waits for a reply, and two keep hitting a wall until they have a hint. */
export const demoAgents: Part = async ({ core, screen }) => {
  const stopping = new AbortController();
  const say = (line: string) => screen?.print(line);
  const complain = (error: unknown) => core.log.error(messageOf(error));

  async function askAndWait(): Promise<void> {
    const context = { core, agent: { name: "billing", sessionId: "demo" } };
    const { outcome, text } = await vent(context, QUESTION, { ms: DAY, signal: stopping.signal });
    if (outcome === "answered") say(`billing stops waiting, and reads:\n${text}`);
  }

  let tries = 0;
  const hinted = new Set<string>();
  async function tryAgain(): Promise<void> {
    const name = STUMBLERS[tries++ % STUMBLERS.length] as string;
    if (hinted.has(name)) return;
    const { hints } = await record({ core, agent: { name, sessionId: "demo" } }, RECURRING);
    if (hints.length === 0) return;
    hinted.add(name);
    say(`${name} hits it once more, reads this, and takes the way round:\n${hints.join("\n")}`);
    if (hinted.size === STUMBLERS.length) say('The reports have stopped. "hints" compares before and since.');
  }

  let waiting: Promise<void> | undefined;
  let trying: Promise<void> | undefined;
  const timer = setInterval(() => {
    waiting ??= askAndWait().catch(complain);
    trying = tryAgain().catch(complain);
  }, TRY_EVERY);
  const idOf = (summary: string) => signalId("harness", summary).slice(0, 8);
  return {
    banner: [
      `In a moment, the agent "billing" will ask for you and wait. Then try: reply ${idOf(QUESTION.message)} Go ahead`,
      `Two others keep hitting one wall. Try: hint ${idOf(RECURRING.summary)} Run the browser tests with --remote`,
    ],
    async stop() {
      clearInterval(timer);
      stopping.abort();
      await Promise.all([waiting, trying]);
    },
  };
};
