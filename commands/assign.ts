import { assign as assignTo } from "../src/backlog/assignees.ts";
import { nameOf } from "../src/backlog/people.ts";
import type { Signal } from "../src/backlog/signal.ts";
import { actions, type CommandAction, heading, note, type Reply, reply, rows, text } from "../src/reply.ts";
import { plural, someOf } from "../src/text/words.ts";
import { signatureOf } from "./callers.ts";
import type { Command, Context } from "./command.ts";
import { personNamed } from "./filters.ts";
import { anyId } from "./grammar.ts";
import { andMore, PAGE_SIZE, plainRow } from "./rows.ts";
import { signalsWithIds } from "./target.ts";

export const takeAction = ({ subject }: Signal): CommandAction => ({
  label: "I'm on it",
  command: `assign id:${subject.id}`,
});

/** Reads `<id>[,<id>…] [[to] name]`. A name can look like an id, so several ids need commas or all eight digits. */
function idsAndName(words: string): { ids: string[]; name: string } | undefined {
  const [, given = "", name = ""] =
    /^([^\s,]+(?:\s*,\s*[^\s,]+|\s+(?:id:)?t?[0-9a-f]{8,16}(?![^\s,]))*)\s*(?:to\s+)?(.*)$/is.exec(words) ?? [];
  const ids = given.split(/[\s,]+/).map(anyId);
  return ids.every((id) => id !== undefined) ? { ids, name: name.replace(/^["“](.*)["”]$/s, "$1").trim() } : undefined;
}

export const assign: Command<{ ids: string[]; name: string }> = {
  name: "assign",
  usage: "<id> [name]",
  about: "Says who is on a signal or theme: you, unless you give a name",
  right: "triage",
  operatorsOnly: true,
  completes: "open",
  parse: idsAndName,
  run: ({ ids, name }, context) => give(ids, personNamed(name || "me", context.caller), context),
};

export const unassign: Command<string[]> = {
  name: "unassign",
  usage: "<id>",
  about: "Says that nobody is on it",
  right: "triage",
  operatorsOnly: true,
  completes: "assigned",
  parse(words) {
    const given = idsAndName(words);
    return given?.name === "" ? given.ids : undefined;
  },
  run: (ids, context) => give(ids, "", context),
};

async function give(ids: string[], to: string, context: Context): Promise<Reply> {
  const { core, view, caller } = context;
  const signals = core.merges.withMerged(view, signalsWithIds(context, ids));
  const subjects = signals.map(({ subject }) => subject);
  const before = new Set(subjects.flatMap(({ assignee }) => (assignee && assignee !== to ? nameOf(assignee) : [])));
  const changed = view.of(await assignTo(core, subjects, to, signatureOf(caller)));
  const assignee = nameOf(subjects[0]?.assignee ?? "");
  const data = {
    assignee,
    signals: changed.map((signal) => ({ id: view.shortId(signal), summary: signal.subject.summary })),
  };
  if (changed.length === 0) {
    return reply(
      "failed",
      [text(`${assignee ? `${assignee} is on that already` : "Nobody is on that"}, so nothing changed.`)],
      data,
    );
  }
  const what = plural(changed.length, "signal");
  return reply(
    "done",
    [
      heading(to ? `Assigned ${what} to ${assignee}` : `Unassigned ${what}`),
      rows(view.worst(changed, PAGE_SIZE).map((signal) => plainRow(signal, context))),
      andMore(changed.length - PAGE_SIZE),
      before.size > 0 && note(`${someOf([...before], 3)} had it before. ${context.prefix} undo gives it back.`),
      to !== "" && actions({ label: "Unassign", command: `unassign ${ids.join()}` }),
    ],
    data,
  );
}
