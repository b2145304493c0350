import { number } from "../../../src/text/words.ts";
import { askFor } from "../answers/dialog.tsx";
import { merge } from "../insight/regroup.tsx";
import { showSimilar } from "../insight/similar.tsx";
import { type Action, useActions } from "../shell/actions.ts";
import { complain, tell } from "../shell/notices.tsx";
import { Button } from "../ui/button.tsx";
import { copyText } from "../ui/copy.tsx";
import type { Cursor } from "../ui/cursor.ts";
import { ask, assigning, type Question, resolving } from "./ask.tsx";
import { prettyJson } from "./detail-text.ts";
import type { Signal } from "./listing.ts";
import { type Chosen, type Selection, type Target, targetOf } from "./selection.ts";
import type { Triage } from "./triage.ts";

interface Props {
  /** None while they are those of the last address. */
  rows: Signal[];
  total: number;
  cursor: Cursor<Signal>;
  selection: Selection;
  triage: Triage;
}

// A signal whose row has not been loaded may be in any state, and the server passes over it if need be.
const isOpen = (target: Target) => target.isOpen;
const isResolved = (target: Target) => !target.isOpen;
const isHeard = ({ isOpen, row }: Target) => isOpen && !row?.muted;
const isMuted = ({ row }: Target) => !row || row.muted;
const isAssigned = ({ row }: Target) => row?.assignee !== "";

/** The head of the list, and the triage keys. They act on the selection, or else on the cursor's row. */
export function TriageBar({ rows, total, cursor, selection, triage }: Props) {
  const { index } = cursor;
  const item = rows[index];
  const { asking, snapshot } = selection;
  const selected = selection.targets.length;
  const hasSelection = selected > 0 || asking !== undefined;
  const chosen: Chosen = hasSelection ? selection : { targets: item ? [targetOf(item)] : [] };

  /** After Select all, most rows are out of sight, so every action has its count confirmed. */
  function on(applies: (target: Target) => boolean, questionFor: (some?: Chosen) => Question, isAsked = false) {
    const among = ({ targets, snapshot }: Chosen) => ({ targets: targets.filter(applies), snapshot });
    const some = among(chosen);
    const loaded = chosen.targets.filter(({ row }) => row);
    if (!asking && !(loaded.length > 0 ? loaded : chosen.targets).some(applies)) return false;
    return () => {
      if (!hasSelection && !cursor.isInView()) return;
      const question = questionFor(asking ? undefined : some);
      const act: Question["act"] = async (given, field) => {
        selection.clear();
        const isMade = await question.act(given, field);
        if (!isMade && hasSelection) selection.restore(asking ? given : chosen);
        else if (!isMade && item) cursor.rest(item.id);
        return isMade;
      };
      if (!isAsked && !asking && !snapshot) return act(some, () => "");
      return ask({ ...question, act }, asking?.then(among) ?? some);
    };
  }
  const plain = (verb: string, act: (some: Chosen) => Promise<boolean>) => () => ({
    verb,
    act: (some: Chosen) => act(some),
  });
  const muteFor = (span?: string) =>
    on(
      isHeard,
      plain("Mute", (some) => triage.mute(some, span)),
    );

  const resolve = on(isOpen, () => resolving(triage));
  const explain = on(isOpen, (some) => resolving(triage, some), true);
  const reopen = on(isResolved, plain("Reopen", triage.reopen));
  const mute = muteFor("24h");
  const unmute = on(isMuted, plain("Unmute", triage.unmute));
  const take = on(
    isOpen,
    plain("Take", (some) => triage.assign(some, "me")),
  );
  const assign = on(isOpen, () => assigning(triage), true);
  const unassign = on(
    isAssigned,
    plain("Unassign", (some) => triage.assign(some, "")),
  );
  const mergeAll =
    selected > 1 &&
    on(
      () => true,
      plain("Merge", ({ targets }) => merge(targets.map(({ id }) => id))),
    );
  const extend = (to: number) => () => {
    selection.add(rows.filter((_, at) => at === index || at === to));
    cursor.moveTo(to);
  };
  const copy = (detail: string) => copyText(prettyJson(detail) ?? detail).then(() => tell("Copied"), complain);
  const onRow = (run: (signal: Signal) => unknown) => item && (() => cursor.isInView() && run(item));

  const actions: Omit<Action, "group">[] = [
    { label: "Resolve", keys: ["e"], run: resolve },
    { label: "Resolve with a reason…", keys: ["E"], run: explain },
    { label: "Reopen", keys: ["u"], run: reopen },
    { label: "Mute for 24h", keys: ["m"], run: mute },
    { label: "Mute for 7d", run: muteFor("7d") },
    { label: "Mute until unmuted", run: muteFor() },
    { label: "Unmute", keys: ["M"], run: unmute },
    { label: "I'm on it", keys: ["i"], run: take },
    { label: "Assign to…", keys: ["a"], run: assign },
    { label: "Unassign", keys: ["A"], run: unassign },
    { label: "Merge the selection", keys: ["+"], run: mergeAll },
    { label: "Reply to the agent…", keys: ["w"], run: onRow(({ id }) => askFor("reply", id)) },
    { label: "Hint for agents…", keys: ["W"], run: onRow(({ id }) => askFor("hint", id)) },
    { label: "Find similar signals…", keys: ["s"], run: onRow(showSimilar) },
    { label: "File or copy as issue…", keys: ["f"], run: onRow(triage.file) },
    { label: "Copy detail", keys: ["c"], run: onRow(({ detail, summary }) => copy(detail || summary)) },
    { label: "Select", keys: ["x"], run: onRow(({ id }) => selection.toggle(id)) },
    { label: "Select downwards", keys: ["J"], run: extend(index + 1), isMotion: true },
    { label: "Select upwards", keys: ["K"], run: extend(index - 1), isMotion: true },
    { label: "Select all", keys: ["Mod+a"], run: selection.selectAll },
    { label: "Clear selection", keys: ["Escape"], run: hasSelection && selection.clear },
  ];
  useActions(actions.map((action) => ({ ...action, group: "Triage" })));

  return (
    <>
      <input
        type="checkbox"
        aria-label="Select all"
        checked={selected > 0 && selected >= total}
        indeterminate={hasSelection && selected < total}
        onClick={hasSelection ? selection.clear : selection.selectAll}
      />
      {!hasSelection && (
        <div class="columns" aria-hidden="true">
          <span>Signal</span>
          <span>Trend</span>
          <span>Count</span>
          <span>First → last seen</span>
        </div>
      )}
      {asking && <b>Selecting all…</b>}
      {selected > 0 && (
        <fieldset class="bulk" aria-label="Selection">
          <b>{number(selected)} selected</b>
          {resolve && <Button label="Resolve" icon="check" look="primary" hint="e" onClick={resolve} />}
          {explain && <Button label="With a reason…" onClick={explain} />}
          {reopen && <Button label="Reopen" icon="reopen" hint="u" onClick={reopen} />}
          {mute && <Button label="Mute 24h" icon="mute" hint="m" onClick={mute} />}
          {unmute && <Button label="Unmute" onClick={unmute} />}
          {assign && <Button label="Assign…" icon="person" hint="a" onClick={assign} />}
          {mergeAll && <Button label="Merge" icon="layers" onClick={mergeAll} />}
        </fieldset>
      )}
    </>
  );
}
