import { pino } from "pino";
import { loadPlatforms } from "../../adapters/platforms.ts";
import { localCaller } from "../../adapters/terminal/caller.ts";
import { startTerminalChat } from "../../adapters/terminal/chat.ts";
import { Screen } from "../../adapters/terminal/screen.ts";
import { maskPending } from "../../commands/pending.ts";
import { givenName } from "../../src/capture/agent.ts";
import { PLATFORM_NAMES } from "../../src/config/platforms.ts";
import { messageOf } from "../../src/errors.ts";
import { isFirstToHear } from "../../src/hub/first-to-hear.ts";
import { type Log, logTo } from "../../src/log.ts";
import { inert } from "../../src/text/inert.ts";
import { mask } from "../../src/text/secrets.ts";
import { EXIT, type Invocation } from "../invocation.ts";
import { openChat } from "../open-chat.ts";
import { databases, openCore } from "../open-core.ts";
import { plainLog } from "../plain-log.ts";
import { limitHeapGrowth } from "./heap.ts";
import { PARTS } from "./parts.ts";
import type { Part, Server } from "./server.ts";

/** Runs until a signal arrives or the terminal chat ends. */
export async function serve(
  invocation: Invocation,
  flags: { chat?: boolean },
  extraParts: Part[] = [],
): Promise<number> {
  const { env } = invocation;
  const screen = new Screen(process.stdout, env);
  const log = serverLog(screen);
  let end = (_failure?: Error) => {};
  const ended = new Promise<Error | undefined>((resolve) => {
    end = resolve;
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => end());
  process.on("unhandledRejection", (error) => log.error(`Unexpected failure: ${(error as Error)?.stack ?? error}`));

  limitHeapGrowth();
  const core = await openCore(invocation, log);
  const stops: (() => unknown)[] = [() => core.close()];
  try {
    await maskPending(core.state).catch((error) => log.warn(messageOf(error)));
    const chat = openChat(core, env);
    const isFirst = databases.has(core) ? (id: string) => isFirstToHear(core.state, id) : undefined;
    const platforms = await loadPlatforms({ chat, settings: () => core.settings, env, log, isFirst });
    const isAlone = Object.keys(platforms).length === 0;
    const hasChat = flags.chat || (isAlone && process.stdin.isTTY);
    // Alerts are about every agent, so they stay off one agent's terminal.
    const showsAlerts = (hasChat || isAlone) && !givenName(env);
    const server: Server = { core, chat, env, platforms, screen: showsAlerts ? screen : undefined, fail: end };

    const banner: string[] = [];
    for (const start of [...PARTS, ...extraParts]) {
      const part = await start(server);
      stops.unshift(part.stop);
      banner.push(...part.banner);
    }
    const setups = PLATFORM_NAMES.map((name) => `"friction setup ${name}"`).join(" or ");
    if (isAlone) banner.push(`No chat platform is set; ${setups} adds one.`);
    if (hasChat) banner.push("Terminal: Enter lists the worst friction, help lists the commands, and Ctrl-D quits.");
    screen.print(inert([...banner, "frictiond is ready"].join("\n")));
    if (hasChat) {
      stops.unshift(
        startTerminalChat({ chat, caller: localCaller(env), input: process.stdin, screen, onEnd: () => end() }),
      );
    }
    const failure = await ended;
    if (failure) throw failure;
  } finally {
    for (const stop of stops) await stop();
    // All is stored by now, and grouping a large backlog would outlast the patience of a service manager.
    setTimeout(() => process.exit(), 100).unref();
  }
  return EXIT.done;
}

/** Plain lines for a person at a terminal, and JSON lines for a log collector. */
function serverLog(screen: Screen): Log {
  if (process.stderr.isTTY) return plainLog((line) => screen.print(line, process.stderr));
  const logger = pino(
    { base: undefined, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    process.stderr,
  );
  return logTo((level, message) => logger[level](inert(mask(message))));
}
