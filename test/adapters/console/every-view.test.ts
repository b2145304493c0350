import { expect, test } from "vitest";
import {
  button,
  cutOff,
  expectText,
  loaded,
  needsChromium,
  openConsole,
  press,
  serveLines,
  violations,
  visit,
} from "../../support/browser.ts";
import { line, makeHome, put } from "../../support/home.ts";

needsChromium();

const markup = (field) => `<img src=x onerror=alert(1)><script>alert("${field}")</script>`;
const UNBROKEN = "w".repeat(120);

function hostile(summary, more = {}) {
  const fields = ["detail", "tool", "suggest", "agent", "workspace", "harness", "session_id"].map((field) => [
    field,
    markup(field),
  ]);
  const ts = new Date(Date.now() - 60_000).toISOString();
  return line(`${markup("summary")} ${summary}`, {
    ...Object.fromEntries(fields),
    ts,
    resolution_owner: "operator",
    ...more,
  });
}

/** `check` has the view pass axe in light and dark, fit a phone and large text, and show markup as text. */
async function openHostile() {
  const home = makeHome();
  put(home.path("lessons/a.md"), `---\nmatch:\n  keywords: [unrelated]\n---\n# ${markup("lesson")}\n`);
  const member = await serveLines([hostile("from a member")]);
  const config = {
    friction: { issue_repo: "acme/agents" },
    lessons: { dirs: [home.path("lessons")] },
    fleet: {
      members: [
        { name: "builder", url: member.api.url, token_env: "FRICTION_TOKEN" },
        { name: "locked", url: member.api.url },
      ],
    },
  };
  const resolution = {
    resolved_at: new Date().toISOString(),
    resolved_by: markup("by"),
    resolved_reason: markup("reason"),
  };
  const lines = [
    hostile(UNBROKEN, { severity: "major", kind: "model" }),
    hostile(UNBROKEN, { severity: "major", kind: "model", agent: UNBROKEN }),
    hostile("settled", { ...resolution, issue_url: "javascript:alert(1)" }),
  ];
  const { page } = await openConsole(lines, { home, config, address: "?resolved=true" });

  async function check(view, ...texts) {
    await loaded(page);
    for (const text of texts) await expectText(page.locator("body"), text);
    expect(await page.locator("body script, img[src=x], [href^=javascript]").count(), view).toBe(0);
    expect(await violations(page), view).toEqual([]);
    expect(await cutOff(page), view).toEqual([]);
  }

  return { page, check };
}

test("the backlog and its dialogs", async () => {
  const { page, check } = await openHostile();
  await press(page, "j", "o", "m", "x", "j", "o");
  await page.getByRole("link", { name: "File issue" }).first().waitFor();
  await check("backlog", "Muted", ...["summary", "detail", "tool", "suggest", "agent", "by", "reason"].map(markup));
  await press(page, "k", "Shift+M");
  for (const [key, text] of [
    ["Control+k", "Go to"],
    ["?", "Next row"],
    ["f", "### Symptom"],
    ["Shift+E", "Reason (optional)"],
  ]) {
    await press(page, key);
    await check(key, text);
    await press(page, "Escape");
  }
});

test("the fleet, themes and the filters on a phone", async () => {
  const { page, check } = await openHostile();
  await button(page, "Fleet").click();
  await check("fleet", `${markup("summary")} from a member`);

  await visit(page, "Themes");
  await press(page, "j", "o");
  await check("themes", markup("summary"));
  await press(page, "e");
  await check("theme preview", "Resolve 1 signal");
  await press(page, "Escape");
  await page.setViewportSize({ width: 360, height: 740 });
  await visit(page, "Backlog");
  await button(page, "This server").click();
  await button(page, "Filters").click();
  await loaded(page);
  expect(await violations(page), "phone").toEqual([]);
});

test("the plan, lessons, digest and settings", async () => {
  const { page, check } = await openHostile();
  for (const [view, text] of [
    ["Hints", "No hints yet"],
    ["Plan", markup("summary")],
    ["Lessons", markup("lesson")],
    ["Digest", markup("summary")],
    ["Settings", "Issue repository"],
  ]) {
    await visit(page, view);
    await check(view, text);
  }
});
