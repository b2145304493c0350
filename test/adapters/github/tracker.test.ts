import { expect, onTestFinished, test, vi } from "vitest";
import { gitHubTracker } from "../../../adapters/github/tracker.ts";
import { startGitHub } from "../../fakes/github.ts";

async function connect(token = "test-token") {
  const time = { now: Date.parse("2026-04-01T12:00:00Z") };
  const clock = () => time.now;
  const github = await startGitHub({ clock });
  const tracker = gitHubTracker({ token, env: {}, apiUrl: () => `${github.apiUrl}/`, clock });
  return { github, tracker, time, create: (repo = github.repo, title = "A title") => tracker.create(repo, title, "") };
}

test("each documented refusal names its cause", async () => {
  const refused = (pattern) => ({ fault: "refused", message: expect.stringMatching(pattern) });
  await expect((await connect("expired")).create()).rejects.toMatchObject({
    ...refused(/401.*FRICTION_GITHUB_TOKEN/),
    fault: "unauthorised",
  });
  const { github, create } = await connect();
  await expect(create("acme/other")).rejects.toMatchObject(refused(/404.*acme\/other exists/));
  await expect(create(github.repo, " ")).rejects.toMatchObject(refused(/422: Validation Failed.*title/));
  github.hasIssues = false;
  await expect(create()).rejects.toMatchObject(refused(/410.*turned off/));
});

test.each([
  ["the primary limit, until its reset", (github) => Object.assign(github.quota, { remaining: 0 }), 3600],
  ["a secondary limit, for its retry-after", (github) => github.secondaryLimit("POST", { retryAfter: 90 }), 90],
  ["a secondary limit that names no time, for a minute", (github) => github.secondaryLimit("POST"), 60],
  ["a 429, for a minute", (github) => github.secondaryLimit("POST", { status: 429 }), 60],
])("it sends nothing after %s", async (_, limit, seconds) => {
  const { github, create, time } = await connect();
  limit(github);
  await expect(create()).rejects.toMatchObject({ fault: "limited" });
  time.now += seconds * 1000 - 1;
  await expect(create()).rejects.toThrow(/rate limit.*Try again after 2026-04-01/);
  expect(github.requests).toHaveLength(1);
  time.now += 1;
  expect(await create()).toBe(github.issues[0].html_url);
});

test("asking after an unchanged issue costs none of the limit", async () => {
  const { github, tracker, time } = await connect();
  const issue = { repo: github.repo, number: github.add({ title: "t" }).number };
  expect([await tracker.closing(issue), await tracker.closing(issue)]).toEqual([undefined, undefined]);
  github.close(1, "not_planned");
  const closing = { at: time.now, reason: "not planned" };
  expect([await tracker.closing(issue), await tracker.closing(issue)]).toEqual([closing, closing]);
  expect(github.quota.remaining).toBe(4998);
});

test("it finds an issue on a later page by the link header's cursor", async () => {
  const { github, tracker, time } = await connect();
  const { html_url } = github.add({ title: "ours", body: "<!-- mark -->" });
  for (let more = 0; more < 250; more++) github.add({ title: "theirs" });
  expect(await tracker.find(github.repo, "<!-- mark -->", time.now)).toBe(html_url);
  expect(github.requests).toHaveLength(3);
});

test("it prints no notice about an old API version, and outlives that version", async () => {
  const warn = vi.spyOn(console, "warn");
  onTestFinished(() => warn.mockRestore());
  const { github, create, time } = await connect();
  await create();
  time.now = Date.parse("2028-03-10T00:00:00Z");
  expect(await create()).toBe(github.issues[1].html_url);
  expect(warn).not.toHaveBeenCalled();
});

test("an answer that breaks off leaves the outcome unknown, and says so", async () => {
  const { github, create } = await connect();
  github.cutAnswer("POST");
  await expect(create()).rejects.toMatchObject({ fault: "unknown", message: "GitHub's answer was cut short." });
});

test("a comment that a redirect turned into a read does not count as posted", async () => {
  const { github, tracker } = await connect();
  const issue = { repo: github.repo, number: github.add({ title: "t" }).number };
  github.redirect("POST");
  await expect(tracker.comment(issue, "again")).rejects.toThrow("github.api_url");
  expect(github.issues[0].posted).toEqual([]);
});

test("it follows a renamed repository, and leaves a second between writes", async () => {
  const { github, tracker, create } = await connect();
  github.formerName = "acme/old";
  const issue = { repo: "acme/old", number: 1 };
  expect(await create(issue.repo)).toBe(github.issues[0].html_url);
  const before = performance.now();
  await tracker.comment(issue, "again");
  expect(performance.now() - before).toBeGreaterThan(950);
  github.close(1);
  expect(await tracker.closing(issue)).toMatchObject({ reason: "completed" });
  expect(github.issues[0].posted).toHaveLength(1);
});

test("an issue that was transferred is read and commented on where it is now", async () => {
  const { github, tracker, create, time } = await connect();
  await create();
  const linked = { repo: github.repo, number: 1 };
  await tracker.closing(linked);
  github.transfer(1, "acme/platform", 77);
  github.close(1);
  expect(await tracker.closing(linked)).toEqual({ at: time.now, reason: "completed" });
  expect(await tracker.hasComment(linked, "it is back", time.now)).toBe(false);
  time.now += 1000;
  await tracker.comment(linked, "it is back");
  expect(await tracker.hasComment(linked, "it is back", time.now)).toBe(true);
  expect(github.requests).toContain("POST /issues/77/comments 201");
});
