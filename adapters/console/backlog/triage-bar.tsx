import { number } from "../../../src/text/words.ts";
import { merge } from "../insight/regroup.tsx";
import { showSimilar } from "../insight/similar.tsx";
import { type Action, useActions } from "../shell/actions.ts";
import { complain, tell } from "../shell/notices.tsx";
import { Button } from "../ui/button.tsx";
import { copyText } from "../ui/copy.tsx";
import type { Cursor } from "../ui/cursor.ts";
import { prettyJson } from "./detail-text.ts";
import type { Signal } from "./listing.ts";
import { askReason } from "./reason.tsx";
import type { Selection } from "./selection.ts";
import type { Triage } from "./triage.ts";

interface Props {
  rows: Signal[];
  cursor: Cursor<Signal>;
  selection: Selection;
  triage: Triage;
  selectAll(): Promise<void>;
}

/** The head of the list, and the triage keys. They act on the selection, or else on the cursor's row. */
export function TriageBar({ rows, cursor, selection, triage, selectAll }: Props) {
  const { item, index } = cursor;
  const selected = selection.signals.length;
  const targets = selected > 0 ? selection.signals : rows.slice(Math.max(0, index), index + 1);
  const on = (applies: (signal: Signal) => unknown, act: (signals: Signal[]) => unknown) =>
    targets.some(applies) &&
    (() => {
      act(targets.filter(applies));
      selection.clear();
    });
  const isOpen = (signal: Signal) => !signal.resolved_at;
  const muteFor = (span?: string) =>
    on(
      (signal) => isOpen(signal) && !signal.muted,
      (some) => triage.mute(some, span),
    );
  const resolve = on(isOpen, triage.resolve);
  const resolveWith = (signals: Signal[], reason: string) => {
    selection.clear();
    return triage.resolve(signals, reason);
  };
  const explain = resolve && (() => askReason(targets.filter(isOpen), resolveWith));
  const reopen = on((signal) => !isOpen(signal), triage.reopen);
  const unmute = on(({ muted }) => muted, triage.unmute);
  const mute = muteFor("24h");
  const mergeAll =
    selected > 1 &&
    on(
      () => true,
      (some) => merge(some.map(({ id }) => id)),
    );
  const extend = (to: number) => () => {
    selection.add(rows.filter((_, at) => at === index || at === to));
    cursor.moveTo(to);
  };
  const copy = (detail: string) => copyText(prettyJson(detail) ?? detail).then(() => tell("Copied"), complain);

  const actions: Omit<Action, "group">[] = [
    { label: "Resolve", keys: ["e"], run: resolve },
    { label: "Resolve with a reason…", keys: ["E"], run: explain },
    { label: "Reopen", keys: ["u"], run: reopen },
    { label: "Mute for 24h", keys: ["m"], run: mute },
    { label: "Mute for 7d", run: muteFor("7d") },
    { label: "Mute until unmuted", run: muteFor() },
    { label: "Unmute", keys: ["M"], run: unmute },
    { label: "Merge the selection", keys: ["+"], run: mergeAll },
    { label: "Find similar signals…", keys: ["s"], run: item && (() => showSimilar(item)) },
    { label: "File or copy as issue…", keys: ["f"], run: item && (() => triage.file(item)) },
    { label: "Copy detail", keys: ["c"], run: item && (() => copy(item.detail || item.summary)) },
    { label: "Select", keys: ["x"], run: item && (() => selection.toggle(item.id)) },
    { label: "Select downwards", keys: ["J"], run: extend(index + 1), isMotion: true },
    { label: "Select upwards", keys: ["K"], run: extend(index - 1), isMotion: true },
    { label: "Select all", keys: ["Mod+a"], run: selectAll },
    { label: "Clear selection", keys: ["Escape"], run: selected > 0 && selection.clear },
  ];
  useActions(actions.map((action) => ({ ...action, group: "Triage" })));

  return (
    <>
      <input
        type="checkbox"
        aria-label="Select all"
        checked={selected > 0 && selected === rows.length}
        indeterminate={selected > 0 && selected < rows.length}
        onClick={() => (selected > 0 ? selection.clear() : selectAll())}
      />
      {selected === 0 ? (
        <div class="columns" aria-hidden="true">
          <span>Signal</span>
          <span>Trend</span>
          <span>Count</span>
          <span>First → last seen</span>
        </div>
      ) : (
        <fieldset class="bulk" aria-label="Selection">
          <b>{number(selected)} selected</b>
          {resolve && <Button label="Resolve" icon="check" look="primary" hint="e" onClick={resolve} />}
          {explain && <Button label="With a reason…" onClick={explain} />}
          {reopen && <Button label="Reopen" icon="reopen" hint="u" onClick={reopen} />}
          {mute && <Button label="Mute 24h" icon="mute" hint="m" onClick={mute} />}
          {unmute && <Button label="Unmute" onClick={unmute} />}
          {mergeAll && <Button label="Merge" icon="layers" onClick={mergeAll} />}
        </fieldset>
      )}
    </>
  );
}
