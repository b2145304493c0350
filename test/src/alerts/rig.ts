import { existsSync, utimesSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { renderTerminal } from "../../../adapters/terminal/render.ts";
import { webhookIntegration } from "../../../adapters/webhook/notifier.ts";
import { openChat } from "../../../bin/open-chat.ts";
import { Sender } from "../../../src/alerts/sender.ts";
import { AlertStore } from "../../../src/alerts/store.ts";
import { Core } from "../../../src/core.ts";
import { memoryLog, OPERATOR } from "../../support/core.ts";
import { line, makeHome } from "../../support/home.ts";

export const major = (summary, fields = {}) => line(summary, { severity: "major", ...fields });
export const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A sender on real files, with a clock that the test moves and channels kept in memory. Webhooks are real. */
export function makeRig(config = {}, lines = []) {
  const home = makeHome();
  let ahead = 0;
  let running;
  const shown = ({ message, ...post }) => ({
    ...post,
    type: message.data?.type,
    data: message.data?.data,
    text: renderTerminal(message, { colour: false, describe: ({ label }) => `[${label}]` }),
  });
  const notifier = {
    async post(channel, post) {
      rig.attempts.push({ channel, key: post.key });
      const failure = await rig.fault(channel, post);
      if (failure) return failure;
      rig.posts.push({ ...shown(post), channel, edits: 0 });
      return { status: "delivered", postId: post.key };
    },
    async edit(channel, postId, post) {
      const earlier = rig.posts.find(({ key }) => key === postId);
      const failure = earlier ? await rig.fault(channel, post, postId) : { status: "gone" };
      if (failure) return failure;
      Object.assign(earlier, shown(post), { key: postId, edits: earlier.edits + 1 });
      return { status: "delivered", postId };
    },
  };
  const integrationOf = ({ type }) =>
    type === "webhook" ? webhookIntegration({ env: {}, clock: rig.clock }) : notifier;
  const rig = {
    home,
    records: `${home.paths.state}/alerts.jsonl`,
    stored: () => AlertStore.open(rig.core.state, memoryLog()),
    log: memoryLog(),
    posts: [],
    attempts: [],
    fault: () => undefined,
    core: undefined,
    clock: () => Date.now() + ahead,
    now: (offset = 0) => new Date(rig.clock() + offset).toISOString(),
    summaries: (channel) =>
      rig.posts.filter((post) => !channel || post.channel === channel).map(({ data }) => data?.summary),
    configure: (more) => home.configure({ slack: { channel: "C0MAIN" }, ...more }),
    async start() {
      // A ledger that is empty and fresh may be half-way through a trim, and would be waited for.
      if (existsSync(home.ledger)) utimesSync(home.ledger, 0, 0);
      const core = await Core.open({ paths: home.paths, log: rig.log, clock: rig.clock });
      running = { core, stopCopying: core.majorCopies.keep() };
      rig.core = core;
      // Otherwise a slow machine would add a theme by an edit, which tests that count requests would see.
      await core.themes.ready();
      running.sender = await Sender.start(core, { integrationOf, hasTerminal: false });
      return rig;
    },
    async stop() {
      await running?.sender?.stop();
      await running?.stopCopying();
      await running?.core.close();
      running = undefined;
    },
    health: () => running.sender.health().destinations,
    /** Takes in every change to the files. */
    async look() {
      await rig.core.catchUp();
      await rig.core.findLedgers();
      await running.sender.checkSurges();
      await running.sender.caughtUp();
    },
    /** The same, and waits until nothing is left to send. */
    async settle() {
      await rig.look();
      await expect.poll(() => rig.health().filter(({ waiting }) => waiting > 0)).toEqual([]);
    },
    async add(...added) {
      home.append(...added);
      await rig.settle();
    },
    async whileDown(change = () => {}) {
      await rig.stop();
      await change();
      await (await rig.start()).settle();
    },
    /** Makes a change while the sender is "running" or "down". */
    async during(when, change) {
      if (when === "down") return rig.whileDown(change);
      await change();
      await rig.settle();
    },
    pass(milliseconds) {
      ahead += milliseconds;
    },
    async say(typed) {
      const reply = await openChat(rig.core, home.env).answer(typed, OPERATOR, { confirmed: true });
      return renderTerminal(reply, { colour: false, describe: () => undefined });
    },
  };
  onTestFinished(rig.stop);
  rig.configure(config);
  home.append(...lines);
  return rig;
}
