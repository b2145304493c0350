import { clearScreenDown, cursorTo, type Interface, moveCursor } from "node:readline";
import type { Delivery, Notifier, Post } from "../../src/alerts/notifier.ts";
import type { Action, CommandAction, Reply } from "../../src/reply.ts";
import { clip } from "../../src/text/clip.ts";
import { inertLine } from "../../src/text/inert.ts";
import { renderTerminal, styleOf } from "./render.ts";

const BUTTONS_KEPT = 200;

/** The terminal that a server prints on. While a prompt is up, all output goes above it. */
export class Screen implements Notifier {
  /** Set while the terminal chat runs. Only then can buttons be pressed. */
  prompt: Interface | undefined;
  /** Numbers are never reused, so an alert that arrives while one is being typed can't change its meaning. */
  readonly #buttons = new Map<number, CommandAction>();
  #buttonCount = 0;
  readonly output: NodeJS.WriteStream;
  readonly #env: NodeJS.ProcessEnv;

  constructor(output: NodeJS.WriteStream, env: NodeJS.ProcessEnv) {
    this.output = output;
    this.#env = env;
  }

  print(text: string, stream = this.output): void {
    const { prompt } = this;
    if (!prompt?.terminal || !stream.isTTY) return void stream.write(`${text}\n`);
    // What is being typed may have wrapped. Readline climbs those rows again before it redraws, so they are left blank.
    const { rows } = prompt.getCursorPos();
    moveCursor(this.output, 0, -rows);
    cursorTo(this.output, 0);
    clearScreenDown(this.output);
    stream.write(`${text}\n${"\n".repeat(rows)}`);
    prompt.prompt(true);
  }

  show(reply: Reply): void {
    const describe = (action: Action) => this.#describe(action);
    this.print(`${renderTerminal(reply, { ...styleOf(this.output, this.#env), describe })}\n`);
  }

  /** One row each, cut to the terminal's width. */
  list(lines: string[]): void {
    const width = this.output.columns || Number.POSITIVE_INFINITY;
    this.print(`${lines.map((line) => clip(inertLine(line), width)).join("\n")}\n`);
  }

  /** The command behind `#3`. */
  button(number: number): string | undefined {
    return this.#buttons.get(number)?.command;
  }

  async post(_channel: string, { message, key }: Post): Promise<Delivery> {
    this.show(message);
    return { status: "delivered", postId: key };
  }

  /** What has scrolled by can't be changed, and the next `/friction` is current. */
  async edit(_channel: string, postId: string): Promise<Delivery> {
    return { status: "delivered", postId };
  }

  #describe(action: Action): string | undefined {
    if ("url" in action) return `${action.label}: ${action.url}`;
    if (!this.prompt) return undefined;
    this.#buttons.set(++this.#buttonCount, action);
    this.#buttons.delete(this.#buttonCount - BUTTONS_KEPT);
    return `#${this.#buttonCount} ${action.label}`;
  }
}
