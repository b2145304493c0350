import { expect, it } from "vitest";
import { line, replace } from "../../support/home.ts";
import { machine, proxyTo, pusherFor, startHub } from "./rig.ts";

const OPEN = line("slow build");
const resolvedOn = (day) => OPEN.replace("}", `,"resolved_at":"2026-04-0${day}T00:00:00Z"}`);

async function hubAndMachine(text) {
  const hub = await startHub();
  const proxy = await proxyTo(hub.url);
  const agent = machine(proxy.url, await hub.pushToken("ci"));
  agent.append(text);
  async function losing(lost, push = agent.push) {
    proxy.loses = ({ route }) => route === lost;
    await expect(push()).rejects.toThrow(/Can't reach the hub/);
    proxy.loses = () => false;
  }
  /** The stamp here and on the hub. */
  const stamps = async () => [agent.text(), ...(await hub.exported())].map((json) => JSON.parse(json).resolved_at);
  return { hub, agent, losing, stamps };
}

it.each(["POST /log", "GET /log"])("keeps a reopen made here after the answer to %s was lost", async (route) => {
  const { agent, losing, stamps } = await hubAndMachine(OPEN);
  await agent.push();
  replace(agent.ledger, resolvedOn(1));
  await losing(route);
  await agent.cli("reopen", "slow build");
  expect(await agent.push()).toMatchObject({ sent: 1, taken: 0 });
  expect(await stamps()).toEqual([undefined, undefined]);
});

it.each(["here", "on the hub"])("keeps a reopen made %s of an entry that was sent resolved", async (where) => {
  const { hub, agent, losing, stamps } = await hubAndMachine(resolvedOn(1));
  await losing("POST /entries");
  expect((await (where === "here" ? agent : hub).cli("reopen", "slow build")).code).toBe(0);
  await agent.push();
  expect(await stamps()).toEqual([undefined, undefined]);
});

it("ends with the last resolve made here, however many answers one pusher loses", async () => {
  const { agent, losing, stamps } = await hubAndMachine(OPEN);
  const pusher = await pusherFor(agent);
  await pusher.round();
  for (const day of [1, 2]) {
    replace(agent.ledger, resolvedOn(day));
    await losing("POST /log", () => pusher.round());
  }
  replace(agent.ledger, resolvedOn(3));
  await pusher.round().finally(() => pusher.close());
  expect(await stamps()).toEqual(Array(2).fill("2026-04-03T00:00:00Z"));
});
