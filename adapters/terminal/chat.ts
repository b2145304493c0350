import { createInterface } from "node:readline";
import type { Caller, Chat } from "../../commands/chat.ts";
import { createQueue } from "../../src/files/queue.ts";
import { firstCommand, type Reply, reply, text } from "../../src/reply.ts";
import type { Screen } from "./screen.ts";

export interface TerminalChatOptions {
  chat: Chat;
  caller: Caller;
  input: NodeJS.ReadStream;
  screen: Screen;
  /** The user left, or a script's commands have all been answered. */
  onEnd(): void;
}

const MOST_OFFERED = 10;

/** Reads commands line by line. The prompt is `/friction `, and typing that again does no harm. */
export function startTerminalChat({ chat, caller, input, screen, onEnd }: TerminalChatOptions): () => void {
  const prompt = createInterface({
    input,
    output: screen.output,
    terminal: Boolean(input.isTTY && screen.output.isTTY),
    prompt: "/friction ",
    historySize: 500,
    removeHistoryDuplicates: true,
    completer(typed: string, done: (error: null, result: [string[], string]) => void) {
      const words = withoutPrefix(typed);
      void chat.suggest(words, caller).then((found) => {
        const others = found.filter(({ value }) => value !== words.trim());
        const values = others.map(({ value }) => value).filter((value) => value.startsWith(words));
        const verbs = values.filter((value) => !value.includes(" "));
        if (verbs.length > 0) return done(null, [verbs, words]);
        if (values.length === 1 || others.length === 0) return done(null, [values, words]);
        // An id alone says nothing, so signals are listed with their summaries.
        screen.list(others.slice(0, MOST_OFFERED).map(({ value, note }) => (note ? `${value} · ${note}` : value)));
        done(null, [[], words]);
      });
    },
  });
  screen.prompt = prompt;
  const inTurn = createQueue();
  let last: Reply | undefined;
  let hasHeardAnything = false;

  async function answer(typed: string): Promise<Reply> {
    const pressed = /^#(\d+)$/.exec(typed);
    if (pressed) {
      const command = screen.button(Number(pressed[1]));
      return command ? chat.answer(command, caller) : reply("failed", [text(`There is no button ${typed}.`)]);
    }
    const confirmation = last?.outcome === "unconfirmed" ? firstCommand(last) : undefined;
    // Never taken as text to resolve, since a late "yes" would match "yesterday".
    if (/^(y|yes|no?)$/i.test(typed)) {
      if (!confirmation) return reply("failed", [text("No question is waiting for an answer, so nothing changed.")]);
      return /^y/i.test(typed) ? chat.answer(confirmation, caller) : reply("done", [text("Nothing changed.")]);
    }
    return chat.answer(withoutPrefix(typed), caller);
  }

  prompt.on("line", (line) => {
    hasHeardAnything = true;
    if (/^\/?(exit|quit)$/i.test(line.trim())) return prompt.close();
    if (line.trim() === "clear") return prompt.terminal && prompt.write(null, { ctrl: true, name: "l" });
    void inTurn(async () => {
      last = await answer(line.trim());
      screen.show(
        last.outcome === "unconfirmed" ? { ...last, blocks: [...last.blocks, text("Type yes or no.")] } : last,
      );
    });
  });
  prompt.on("SIGINT", () => {
    if (prompt.line === "") return prompt.close();
    // As in a shell, Ctrl-C first gives up what was typed.
    prompt.write(null, { ctrl: true, name: "e" });
    prompt.write(null, { ctrl: true, name: "u" });
  });
  prompt.on("close", () =>
    inTurn(() => {
      screen.prompt = undefined;
      // An input that was closed from the start, as under a service manager, is no reason to stop.
      if (hasHeardAnything || input.isTTY) onEnd();
    }),
  );
  prompt.once("close", () => {
    if (!prompt.terminal) return;
    screen.prompt = undefined;
    screen.output.write("\n");
  });
  if (prompt.terminal) prompt.prompt();
  return () => prompt.close();
}

const withoutPrefix = (typed: string) => typed.replace(/^\s*(\/friction(\s+|$)|friction$)/, "");
