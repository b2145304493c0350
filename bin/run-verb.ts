import { createInterface } from "node:readline/promises";
import { localCaller } from "../adapters/terminal/caller.ts";
import { renderTerminal, styleOf } from "../adapters/terminal/render.ts";
import { serialise } from "../src/ledger/compose.ts";
import { type Action, firstCommand, type Reply } from "../src/reply.ts";
import { indexCache } from "./caches.ts";
import { followOffer } from "./follow-offer.ts";
import { EXIT, type Invocation } from "./invocation.ts";
import { openChat } from "./open-chat.ts";
import { openCore } from "./open-core.ts";
import { plainLog } from "./plain-log.ts";

export interface VerbFlags {
  own?: boolean;
  yes?: boolean;
  json?: boolean;
  limit?: number;
  config?: string;
}

/** One chat command, with no server running. */
export async function runVerb(invocation: Invocation, typed: string, flags: VerbFlags): Promise<number> {
  const { yes, json, limit } = flags;
  const { env } = invocation;
  const core = await openCore(invocation, plainLog(), indexCache(invocation.paths));
  try {
    const chat = openChat(core, env);
    const options = { prefix: "friction", verbsOnly: true, confirmed: yes, json, limit };
    const ask = async (text: string) => {
      const reply = await chat.answer(text, localCaller(env, flags.own), options);
      if (json) printJson(reply, env);
      else print(reply, reply.outcome === "usage" || isError(reply) ? process.stderr : process.stdout, env, flags);
      return reply;
    };
    let reply = await ask(typed);
    const isEmpty = typed === "" && reply.outcome === "done" && !json && core.backlog.overview.get().signals === 0;
    if (isEmpty) print(followOffer(core, process.cwd()), process.stdout, env);
    const confirmation = reply.outcome === "unconfirmed" ? firstCommand(reply) : undefined;
    if (confirmation && !json && (await isConfirmed())) reply = await ask(confirmation);
    await core.archive();
    return EXIT[reply.outcome === "unconfirmed" ? "failed" : reply.outcome];
  } finally {
    await core.close();
  }
}

const isError = (reply: Reply) =>
  reply.outcome === "failed" &&
  reply.blocks.some(({ type }) => type === "warning") &&
  !reply.blocks.some(({ type }) => type === "rows");

function print(reply: Reply, stream: NodeJS.WriteStream, env: NodeJS.ProcessEnv, flags: VerbFlags = {}): void {
  const rendered = renderTerminal(reply, { ...styleOf(stream, env), describe: (action) => describe(action, flags) });
  if (rendered !== "") stream.write(`${rendered}\n`);
}

function printJson(reply: Reply, env: NodeJS.ProcessEnv): void {
  process.stdout.write(`${serialise(reply.data ?? {})}\n`);
  print({ ...reply, blocks: reply.blocks.filter(({ type }) => type === "warning") }, process.stderr, env);
}

/** A button becomes the command to type, as long as that is safe to paste into a shell. */
function describe(action: Action, { limit, config }: VerbFlags): string | undefined {
  if ("url" in action) return `${action.label}: ${action.url}`;
  if (action.command.startsWith("confirm ")) return undefined;
  const command = action.command
    .replace(/^undo at:\S+$/, "undo")
    .replace(/ id:([0-9a-f]+)/, " $1")
    .replace(/^(un)?mute text:/, "$1mute ");
  // Without these, the next page would have other rows, and an undo would reach other ledgers.
  const typed = [command, limit && / page:\d+$/.test(command) && `--limit ${limit}`, config && `--config ${config}`];
  const isSafe = /^[\w :.,/+-]+$/.test(command) && /^[\w:.,/+-]*$/.test(config ?? "");
  return isSafe ? `${action.label}: friction ${typed.filter(Boolean).join(" ")}` : undefined;
}

async function isConfirmed(): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    process.stdout.write("Run it again with --yes to go ahead.\n");
    return false;
  }
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => prompt.once("close", () => resolve("")));
  const answer = await Promise.race([prompt.question("Go ahead? [y/N] ").catch(() => ""), closed]);
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}
