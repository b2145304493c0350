import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { signalId } from "../../../src/backlog/signal.ts";
import { historyPath } from "../../../src/history/file-history.ts";
import { fileState } from "../../../src/state/file-state.ts";
import { mask } from "../../../src/text/secrets.ts";
import { openProduct } from "../../support/core.ts";
import { line, makeHome } from "../../support/home.ts";

test("summaries that differ only in Unicode form or no-break spaces are one signal", async () => {
  const home = makeHome();
  home.append(
    ...["café menu", "cafe\u0301 menu", "café\u00a0menu", "cafe\u0301\u202fmenu", "café\u2007menu"].map((one) =>
      line(one),
    ),
  );
  const { view } = await openProduct(home);
  expect(view.signals().map(({ subject, count }) => [subject.summary, count])).toEqual([["café menu", 5]]);
});

test.each([
  // The rule's type, its label as a release stored it, the summary as written, and a summary that it never covered.
  ["signal", "deploy with PASS=swordfish fails", "deploy with PASS=swordfish fails", "deploy fails"],
  ["signal", "cafe\u0301\u00a0menu", "cafe\u0301\u00a0menu", "cafe menu"],
  ["signal", "secret: [redacted] not found", "secret: prod-db-v2 not found", "secret: file not found"],
  ["signal", "eos_token=[redacted] is dropped", "eos_token=</s> is dropped", "eos_token=</s> is dropped twice"],
  ["signal", "f(token=[redacted] and PASS=swordfish", "f(token=a), and PASS=swordfish", "f(token=a)"],
  ["signal", "sent [redacted] twice", `sent ghp_${"a".repeat(36)} twice`, "sent mail twice"],
  ["text", "with pass=swordfish", "deploy with PASS=swordfish fails", "deploy with pass fails"],
  ["text", "tokenized=[redacted] is", "Tokenized=yes is ignored", "tokenized is ignored"],
])("a released %s mute of %j follows its signal", async (type, label, written, other) => {
  const home = makeHome();
  home.append(line(written), line(other));
  const mute = { type, value: type === "text" ? label : signalId("harness", label), label, by: "ada", since: 1 };
  await fileState(home.paths.state).update({ name: "mutes", version: 1, empty: [] }, () => [mute]);
  const { view, say } = await openProduct(home);
  const muted = () => view.signals().filter(({ subject }) => subject.muted);
  expect(view.signals().map(({ subject }) => subject.muted)).toEqual([true, false]);
  expect(readFileSync(historyPath(home.paths.state), "utf8")).not.toContain("swordfish");
  await say(type === "text" ? `unmute ${mask(label)}` : `unmute id:${muted()[0].subject.id}`);
  expect(muted()).toEqual([]);
});
