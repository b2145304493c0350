import { ownedBy } from "../src/backlog/ownership.ts";
import { View } from "../src/backlog/view.ts";
import type { Core } from "../src/core.ts";
import { FrictionError, messageOf, NotFound } from "../src/errors.ts";
import { note, type Reply, reply, text, warning } from "../src/reply.ts";
import { mask } from "../src/text/secrets.ts";
import { hasUnreadLedger, inHarness, isSignatureOf, problemsFor, refusal, rightOf } from "./callers.ts";
import type { Caller, Chat, Right } from "./chat.ts";
import type { Command, Context, RunOptions, Services } from "./command.ts";
import { splitVerb, takeOptions, takeReason, UsageError } from "./grammar.ts";
import { usageOf } from "./help.ts";
import { overview } from "./overview.ts";
import { confirmationIn, forgetPending, pendingFor, shortenActions } from "./pending.ts";
import { resolveText } from "./resolve.ts";
import { suggest } from "./suggest.ts";
import { COMMANDS } from "./table.ts";
import { leftOutBy, withBareIds } from "./target.ts";
import { selectionWithout } from "./theme-preview.ts";

export const TEXT_LIMIT = 4000;

const THEME_ID = /\bt[0-9a-f]{4,16}\b/i;

export interface Dispatcher extends Chat {
  /** The HTTP API uses the same ones, and so shares the fleet's cache. */
  services: Services;
  answer(text: string, caller: Caller, options?: RunOptions): Promise<Reply>;
}

/** Text in, a reply out: checks who asks, finds the verb, and turns any failure into words. */
export function createChat(core: Core, services: Services): Dispatcher {
  function contextFor(caller: Caller, right: Right, options: RunOptions): Context {
    const scope = caller.scope ?? (caller.agent === undefined ? undefined : ownedBy({ name: caller.agent }));
    const view = new View(core.backlog, scope);
    const mayTriage = right === "triage";
    return {
      prefix: "/friction",
      ...options,
      core,
      services,
      commands: COMMANDS,
      caller,
      view,
      mayTriage,
      now: core.clock(),
    };
  }

  return {
    services,
    async answer(typed, caller, options = {}) {
      try {
        if (typed.length > TEXT_LIMIT)
          throw new UsageError("That is longer than a command's limit of 4,000 characters.");
        await core.catchUpBriefly();
        const right = await rightOf(caller, core);
        if (!right) return refusal(caller, right);
        const context = contextFor(caller, right, options);
        const answer = await dispatch(typed.trim(), context);
        await shortenActions(answer, context);
        return answer;
      } catch (error) {
        return failure(error, core);
      }
    },
    async suggest(typed, caller) {
      try {
        const right = typed.length > TEXT_LIMIT ? undefined : await rightOf(caller, core);
        return right ? suggest(typed, contextFor(caller, right, {})) : [];
      } catch (error) {
        core.log.error(`Autocomplete failed: ${messageOf(error)}`);
        return [];
      }
    },
  };
}

async function dispatch(typed: string, context: Context): Promise<Reply> {
  if (typed === "") return run(overview, true, "", context);
  const confirmation = confirmationIn(typed);
  if (confirmation) return runPending(confirmation, context);

  const { verb, words: pasted } = splitVerb(typed);
  const words = withBareIds(pasted, context.view);
  const command = context.commands.find(({ name }) => name === verb);
  const args = command?.parse(words);
  if (command && args !== undefined) return run(command, args, words, context);
  if (command && (words === "" || context.verbsOnly)) return usageOf(command, context);
  if (context.verbsOnly) throw new UsageError(`Unknown command. "${context.prefix} help" lists them.`);
  return run(resolveText, typed, typed, context);
}

async function runPending({ token, options }: { token: string; options: string }, context: Context): Promise<Reply> {
  const { state } = context.core;
  const pending = await pendingFor(state, token, context.now);
  if (!pending || !isSignatureOf(context.caller, pending.offeredTo)) {
    return reply("failed", [
      text("That button has been used or has expired, so nothing changed. Run the command again."),
    ]);
  }
  if (options && !(pending.previewed && /^resolve \S+$/.test(pending.command))) {
    throw new UsageError("Only the preview of a plain resolve takes except: or reason: when it is confirmed.");
  }
  const { except } = takeOptions(takeReason(options).rest, ["except"]).options;
  const answer = await dispatch(pending.command + options, {
    ...context,
    confirmed: pending.confirmed,
    previewed: pending.previewed && selectionWithout(pending.previewed, leftOutBy(except, context), context),
  });
  if (pending.confirmed && answer.outcome === "done") await forgetPending(state, token);
  return answer;
}

async function run<Args>(command: Command<Args>, args: Args, words: string, context: Context): Promise<Reply> {
  const { core, caller } = context;
  if (command.operatorsOnly && caller.agent !== undefined) {
    throw new FrictionError(`${command.name} reaches beyond one agent's entries, so it is for operators only.`);
  }
  if (command.speaksToAgents && caller.harness) throw new FrictionError(inHarness(caller.harness));
  if ((typeof command.right === "string" ? command.right : command.right(words)) === "triage") {
    if (!context.mayTriage) return refusal(caller, "read");
    await core.catchUp();
  }
  if (THEME_ID.test(words)) await core.themes.ready();
  const answer = await command.run(args, context);
  if (context.zone) answer.blocks.push(note(`Dates are in ${context.zone}.`));
  const problems = problemsFor(caller, core);
  const isSaid = (problem: string) => answer.blocks.some((block) => "text" in block && block.text.includes(problem));
  answer.blocks.push(...problems.filter((problem) => !isSaid(problem)).map(warning));
  return hasUnreadLedger(caller, core) && answer.outcome === "done" ? { ...answer, outcome: "failed" } : answer;
}

function failure(error: unknown, { log }: Core): Reply {
  const message = mask(messageOf(error));
  if (error instanceof UsageError) return reply("usage", [text(message)], { error: message });
  if (error instanceof FrictionError) {
    return { ...reply("failed", [warning(message)], { error: message }), isNotFound: error instanceof NotFound };
  }
  log.error(`A command failed: ${error instanceof Error ? error.stack : message}`);
  const advice = "Try it again. If it keeps failing, report it with the server's log.";
  return reply("failed", [warning(`That failed unexpectedly: ${message}`), note(advice)], { error: message });
}
