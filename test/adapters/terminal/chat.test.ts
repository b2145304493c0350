import { PassThrough } from "node:stream";
import { expect, it, onTestFinished, vi } from "vitest";
import { startTerminalChat } from "../../../adapters/terminal/chat.ts";
import { renderTerminal } from "../../../adapters/terminal/render.ts";
import { Screen } from "../../../adapters/terminal/screen.ts";
import { OPERATOR, openProduct } from "../../support/core.ts";
import { line, makeHome } from "../../support/home.ts";

async function openTerminal(...summaries) {
  const home = makeHome();
  home.append(...summaries.map((summary) => line(summary)));
  const { chat, say } = await openProduct(home);
  const [input, output] = [0, 1].map(() => Object.assign(new PassThrough(), { isTTY: true, columns: 60 }));
  const screen = new Screen(output, { NO_COLOR: "1" });
  const terminal = { home, say, screen, shown: "", onEnd: vi.fn(), type: (keys) => input.write(keys) };
  output.on("data", (bytes) => {
    terminal.shown += bytes;
  });
  onTestFinished(startTerminalChat({ chat, caller: OPERATOR, input, screen, onEnd: terminal.onEnd }));
  return terminal;
}

it("resolves nothing for a stray yes, or for clear", async () => {
  const terminal = await openTerminal("broken since yesterday", "unclear error");
  terminal.type("clear\ryes\r");
  await expect.poll(() => terminal.shown).toContain("No question is waiting");
  expect(terminal.home.entries().filter(({ resolved_at }) => resolved_at)).toEqual([]);
});

it("gives up the line on Ctrl-C, and ends on the next", async () => {
  const terminal = await openTerminal("slow build");
  terminal.type("slow\x03\r");
  await expect.poll(() => terminal.shown).toContain("1 open signal");
  expect(terminal.onEnd).not.toHaveBeenCalled();
  terminal.type("\x03");
  await expect.poll(() => terminal.onEnd).toHaveBeenCalled();
});

it("lists signals with their summaries on Tab", async () => {
  const terminal = await openTerminal("slow build", "slow tests", "no lint target");
  terminal.type("show slow\t");
  await expect.poll(() => terminal.shown.match(/show \w{8} · minor · .*/g)).toHaveLength(2);
});

it("prints above all the rows of a line that has wrapped", async () => {
  const terminal = await openTerminal();
  terminal.type("x".repeat(120));
  await expect.poll(() => terminal.screen.prompt.line).toHaveLength(120);
  terminal.screen.print("alert");
  await expect.poll(() => terminal.shown).toContain("\x1b[2A\x1b[1G\x1b[0Jalert\n\n\n");
});

it.each([30, 44, 80])("breaks replies between words to fit %i columns", async (columns) => {
  const { say } = await openTerminal("the build takes so long that the agent gives up and starts it all over again");
  const shown = renderTerminal(await say("list the build"), { colour: false, columns, describe: () => undefined });
  expect(shown.split("\n").filter((text) => text.length > columns)).toEqual([]);
  expect(shown.replace(/\s+/g, " ")).toContain("so long that the agent gives up and starts it all over again");
});
