import { mkdirSync, rmSync } from "node:fs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { startFakeDiscord } from "../fakes/discord.ts";
import { startFakeSlack } from "../fakes/slack.ts";
import { line, makeHome } from "../support/home.ts";
import { friction, serve } from "../support/process.ts";

// The built server, as its own process, must behave alike wherever an operator meets it.

const onPlatform = (startFake) => async (home) => {
  const fake = await startFake();
  onTestFinished(async () => {
    await fake.close();
    expect(fake.violations).toEqual([]);
  });
  home.configure(fake.config);
  const server = await serve(home, { env: fake.env });
  await fake.connected();
  return { ...fake, server, alerts: () => fake.posts };
};

async function onTerminal(home) {
  const server = await serve(home, { args: ["--chat"] });
  const seen = (text) => ({
    text,
    pings: [],
    // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what a terminal would obey
    live: text.match(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g) ?? [],
    buttons: [...text.matchAll(/(#\d+) ([^#\n]*[^#\s])/g)].map(([, value, label]) => ({ label, value })),
  });
  let read = server.stdout.length;
  const END = "There is no button #0.\n\n";
  // Commands are answered in order, so the answer to a second one marks the end of the first.
  async function type(text) {
    server.child.stdin.write(`${text}\n#0\n`);
    await vi.waitUntil(() => server.stdout.includes(END, read), { timeout: 20_000, interval: 5 });
    const answer = server.stdout.slice(read, server.stdout.indexOf(END, read));
    read += answer.length + END.length;
    return seen(answer);
  }
  return {
    server,
    command: (text) => type(`/friction ${text}`),
    press: ({ value }) => type(value),
    alerts: () =>
      server.stdout.length > read && server.stdout.endsWith("\n\n") ? [seen(server.stdout.slice(read))] : [],
  };
}

const PLATFORMS = { Slack: onPlatform(startFakeSlack), Discord: onPlatform(startFakeDiscord) };
const button = ({ buttons }, label) => buttons.find((one) => one.label.startsWith(label));

async function running(open, ...lines) {
  const home = makeHome();
  home.append(...lines);
  const resolved = () => home.entries().flatMap(({ summary, resolved_at }) => (resolved_at ? [summary] : []));
  return { home, resolved, ...(await open(home)) };
}

describe.each(Object.entries({ ...PLATFORMS, "the terminal": onTerminal }))("on %s", (_, open) => {
  it("lists, searches, resolves by text and undoes", async () => {
    const chat = await running(
      open,
      line("no 'lint' target"),
      line("no 'lint' target"),
      line("slow build", { severity: "major" }),
    );
    const { text } = await chat.command("");
    expect(text).toMatch(/2 open signals · 3 occurrences · 1 major[\s\S]*slow build[\s\S]*no 'lint' target/);
    expect((await chat.command("list lint")).text).not.toContain("slow build");
    for (const harmless of ["resolve", "show", "lis", "help"]) await chat.command(harmless);
    expect(chat.resolved()).toEqual([]);

    const answer = await chat.command("NO  ‘lint’");
    expect(answer.text).toContain("Resolved 2 entries in 1 signal");
    expect(chat.resolved()).toHaveLength(2);
    expect((await chat.press(button(answer, "Undo"))).text).toContain("Reopened 2 entries");
    expect(chat.resolved()).toEqual([]);
    expect(await chat.server.stop()).toBe(0);
  });

  it("previews a wide match, and confirms only what it showed", async () => {
    const chat = await running(open, ...Array.from({ length: 12 }, (_, n) => line(`noise ${n}`)));
    const preview = await chat.command("noise");
    expect([preview.text.includes("Resolve 12 entries in 12 signals?"), chat.resolved()]).toEqual([true, []]);
    chat.home.append(line("noise later"));
    await chat.press(button(preview, "Confirm"));
    expect(chat.resolved()).toHaveLength(12);
  });

  it("shows ledger text as it was written, and lets none of it act", async () => {
    const hostile =
      ":wave: one ` <!channel> @everyone <@U1> [a](https://a.example) [b](https://b.example) *x* _y_ &amp;";
    const crowded = Array.from({ length: 9 }, (_, n) => `${n}${"<&>".repeat(66)}!`);
    const chat = await running(
      open,
      ...[...crowded, hostile].map((summary) => line(summary, { detail: `${hostile}\x1b[2J`, agent: "@here" })),
    );
    const list = await chat.command("");
    for (const summary of [hostile, ...crowded]) expect(list.text).toContain(summary.slice(0, 99));
    const shown = await chat.command(`show ${/\b[0-9a-f]{8}\b/.exec(list.text)[0]}`);
    const done = await chat.command("@everyone");
    for (const seen of [list, shown, done])
      expect(seen).toMatchObject({ text: expect.stringContaining(hostile), pings: [], live: [] });
  });

  it("gives an error and claims nothing when the ledger can't be written", async () => {
    const chat = await running(open, line("timeout"));
    rmSync(chat.home.ledger);
    mkdirSync(chat.home.ledger);
    const { text } = await chat.command("timeout");
    expect([text.includes(chat.home.ledger), /Resolved/.test(text)]).toEqual([true, false]);
  });

  it("posts a new major entry but no history, and resolves it from the alert", async () => {
    const chat = await running(open, line("old major", { severity: "major" }));
    chat.home.append(line("small thing"), line("deploy key expired", { severity: "major" }));
    await expect.poll(() => chat.alerts().length).toBe(1);
    const [alert] = chat.alerts();
    expect([alert.text.includes("deploy key expired"), /old major|small thing/.test(alert.text)]).toEqual([
      true,
      false,
    ]);
    await chat.press(button(alert, "Resolve"));
    expect(chat.resolved()).toEqual(["deploy key expired"]);
  });
});

describe.each(Object.entries(PLATFORMS))("only on %s", (name, open) => {
  it("lets viewers read and nobody else in, buttons included", async () => {
    const chat = await running(open, line("read_file truncates at 50k"), line("read_file truncates"));
    const { operator, viewer, stranger } = chat.users;
    const refused = (await chat.command("", stranger)).text;
    expect([refused.includes(`operators: [${stranger}]`), refused.includes("truncates")]).toEqual([true, false]);
    expect(await chat.command("", viewer)).toMatchObject({
      text: expect.stringContaining("truncates"),
      buttons: [{ label: expect.stringContaining("Details") }],
    });

    const [first] = (await chat.command("")).buttons;
    for (const user of [viewer, stranger])
      await Promise.all([chat.press(first, user), chat.command("truncates", user)]);
    expect(chat.resolved()).toEqual([]);
    await chat.press(first);
    expect(chat.resolved()).toEqual(["read_file truncates"]);
    expect(chat.home.entries()[1].resolved_by).toContain(`${name.toLowerCase()}:${operator}`);
  });
});

it("keeps answering on one platform while the other's token is bad, and after a dropped socket", async () => {
  const [slack, discord] = [await startFakeSlack(), await startFakeDiscord()];
  onTestFinished(() => Promise.all([slack.close(), discord.close()]));
  const home = makeHome();
  home.append(line("still here"));
  home.configure({ ...slack.config, ...discord.config });

  for (const [good, variable] of [
    [discord, "SLACK_BOT_TOKEN"],
    [slack, "DISCORD_TOKEN"],
  ]) {
    const server = await serve(home, { env: { ...slack.env, ...discord.env, [variable]: "xoxb-wrong" } });
    expect(server.stdout).toContain(variable);
    await good.connected();
    good.dropSockets();
    await good.connected();
    expect((await good.command("")).text).toContain("still here");
    expect(await server.stop("SIGINT")).toBe(0);
  }
});

describe.each(Object.entries(PLATFORMS))("answering agents on %s", (_, open) => {
  it("replies through the alert's dialog, and shows the reply waiting and then delivered", async () => {
    const chat = await running(open, line("slow build"));
    const summary = `Need <!channel> *approval* ${"for this ".repeat(18)}`;
    const agent = { env: { FRICTION_AGENT: "app" } };
    await friction(chat.home, ["vent", "--resolution-owner", "operator", summary], agent);
    const alert = await vi.waitUntil(() => chat.alerts()[0], { timeout: 20_000 });
    expect((await chat.press(button(alert, "Reply"), chat.users.viewer)).text).toContain("only an operator");
    const { dialog, text, pings } = await chat.press(button(await chat.command("queue"), "Reply"));
    expect([text, pings]).toEqual([expect.stringContaining("Need <!channel> *approval*"), []]);
    expect((await dialog.send(" ")).text).toContain("<text>");
    const opened = await chat.press(button(alert, "Reply"));
    expect((await opened.dialog.send("Go ahead & <ship>\nit")).text).toContain("Replied to app");
    await expect.poll(() => alert.text, { timeout: 20_000 }).toMatch(/Reply from operator.*: waiting/);

    const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s1" });
    const { stdout } = await friction(chat.home, ["hook", "claude-code"], { ...agent, input });
    expect(JSON.parse(stdout).reason).toContain("⟦OPERATOR⟧ Reply: Go ahead & <ship>\n⟦OPERATOR⟧ it");
    await expect.poll(() => alert.text, { timeout: 20_000 }).toMatch(/Reply from operator.*: delivered/);
    expect((await chat.command("queue")).text).toContain("reply delivered");
  });

  it("offers an agent's remedy as the start of a hint", async () => {
    const chat = await running(open, line("The port clashes. Workaround: set PGPORT=0"));
    const [id] = /\b[0-9a-f]{8}\b/.exec((await chat.command("")).text);
    const { dialog } = await chat.press(button(await chat.command(`show ${id}`), "Hint"));
    expect(dialog.fields.map(({ value }) => value)).toEqual(["Workaround: set PGPORT=0", ""]);
    expect((await dialog.send("Set PGPORT=0", "")).text).toContain("Added a hint");
    await (await chat.command(`hint ${id}`)).dialog.send("Set PGPORT=0 when: in doubt", 'port "5432"');
    expect((await chat.command("hints")).text).toMatch(/Set PGPORT=0 when: in doubt[\s\S]*when:"port "5432""/);
  });
});
