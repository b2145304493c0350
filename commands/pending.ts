import type { Selection } from "../src/backlog/triage.ts";
import { randomId } from "../src/ledger/compose.ts";
import { type CommandAction, MAX_ACTION_COMMAND, type Reply } from "../src/reply.ts";
import type { State, StateDocument } from "../src/state/state.ts";
import { mask } from "../src/text/secrets.ts";
import { DAY } from "../src/text/time.ts";
import { signatureOf } from "./callers.ts";
import type { Context } from "./command.ts";
import type { Asker } from "./filters.ts";
import { takeReason } from "./grammar.ts";

/** A command that waits behind a button. It is kept in the state, so a restart or another replica can run it. */
export interface Pending {
  command: string;
  /** Only the caller that it was offered to may run it. */
  offeredTo: string;
  confirmed?: boolean;
  previewed?: Selection;
  /** For a selection made over HTTP, which has no command: the entries that a reopen would take. */
  resolved?: Selection;
}

const PREFIX = "pending-";
const KEEP_MS = DAY;
const MOST_KEPT = 500;

const documentFor = (token: string): StateDocument<Pending | null> => ({
  name: PREFIX + token,
  version: 1,
  empty: null,
  hasShape: (value) => typeof (value as Pending | null)?.command === "string",
});

// A token begins with when it was made, so that old ones can be cleared without being read.
const timePart = (time: number) => Math.floor(time).toString(16).padStart(12, "0");

/** Without a previewed selection only the reason is masked, since a mask in the other words could change what they select. */
function masked({ command, previewed }: Omit<Pending, "offeredTo">): string {
  const { reason, rest } = takeReason(command);
  return `${previewed ? mask(rest) : rest}${reason && ` reason:${mask(reason)}`}`;
}

/** Releases 0.1.0 and 0.2.0 stored commands unmasked, and those stay until some later preview clears them. */
export async function maskPending(state: State): Promise<void> {
  for (const name of await state.list(PREFIX)) {
    const document = documentFor(name.slice(PREFIX.length));
    const pending = await state.read(document);
    const command = pending && masked(pending);
    if (command && command !== pending.command) await state.update(document, (old) => old && { ...old, command });
  }
}

/** Returns its token. */
export async function hold(
  pending: Omit<Pending, "offeredTo">,
  { core: { state }, caller, now }: Asker,
): Promise<string> {
  const newestFirst = (await state.list(PREFIX)).sort().reverse();
  const stale = newestFirst.filter((name, index) => index >= MOST_KEPT || name < PREFIX + timePart(now - KEEP_MS));
  for (const name of stale) await state.remove(name);
  const token = timePart(now) + randomId().slice(0, 12);
  await state.update(documentFor(token), () => ({
    ...pending,
    command: masked(pending),
    offeredTo: signatureOf(caller),
  }));
  return token;
}

/** The button of a preview. It runs `command` with `confirmed` set, and with `previewed` as given. */
export async function confirmAction(
  context: Context,
  label: string,
  command: string,
  previewed?: Selection,
): Promise<CommandAction> {
  return { label, command: `confirm ${await hold({ command, confirmed: true, previewed }, context)}`, style: "danger" };
}

/** Puts each command that is too long for a button behind a token. If that fails, the reply goes without the button. */
export async function shortenActions(reply: Reply, context: Context): Promise<void> {
  for (const block of reply.blocks) {
    const offered =
      block.type === "rows" ? block.rows.map(({ action }) => action) : "actions" in block ? block.actions : [];
    for (const action of offered) {
      if (!action || !("command" in action) || action.command.length <= MAX_ACTION_COMMAND) continue;
      try {
        action.command = `confirm ${await hold({ command: action.command }, context)}`;
      } catch {
        if (block.type === "actions") block.actions = block.actions.filter((other) => other !== action);
        if (block.type === "rows") for (const row of block.rows) if (row.action === action) row.action = undefined;
      }
    }
  }
}

/** Reads `confirm <token> [except:IDS] [reason:…]`. A form adds those options to a resolve that it has previewed. */
export function confirmationIn(text: string): { token: string; options: string } | undefined {
  const [, token, options = ""] = /^confirm ([0-9a-f]{24})((?: except:\S+)?(?: reason:.*)?)$/s.exec(text) ?? [];
  return token ? { token, options } : undefined;
}

export async function pendingFor(state: State, token: string, now: number): Promise<Pending | null> {
  return token < timePart(now - KEEP_MS) ? null : state.read(documentFor(token));
}

export const forgetPending = (state: State, token: string): Promise<void> => state.remove(PREFIX + token);
