import type { ThemesData } from "../../../commands/insight/data.ts";
import { plural } from "../../../src/text/words.ts";
import { command } from "../api/client.ts";
import { useAnswer } from "../api/use-answer.ts";
import { Button } from "../ui/button.tsx";
import { closeDialog, Dialog, showDialog } from "../ui/dialog.tsx";
import { Answered } from "../ui/states.tsx";
import { merge } from "./regroup.tsx";
import { SignalLinks, useTicks } from "./signal-links.tsx";

interface Like {
  id: string;
  summary: string;
}

/** Lists the signals that are most like this one, theme by theme, and merges those that are ticked with it. */
export const showSimilar = (signal: Like): void => showDialog(<Similar signal={signal} />);

async function similarTo({ id, summary }: Like) {
  const [near, shown] = await Promise.all([
    command<ThemesData>(`themes like:"${summary.slice(0, 1000).replace(/["“”]/g, " ")}"`),
    command<{ theme_id: string; merged_with: string[] }>(`show id:${id}`),
  ]);
  const known = new Set([id, ...shown.data.merged_with]);
  return near.data.themes
    .map((theme) => ({
      ...theme,
      isOwn: theme.id === shown.data.theme_id,
      signals: theme.signals.filter((signal) => !known.has(signal.id)),
    }))
    .filter(({ signals }) => signals.length > 0);
}

function Similar({ signal }: { signal: Like }) {
  const asked = useAnswer(signal.id, () => similarTo(signal));
  const ticks = useTicks("Merge", false);
  function mergeTicked(): void {
    closeDialog();
    void merge([signal.id, ...ticks.changed]);
  }
  return (
    <Dialog title="Similar signals" look="wide">
      <p class="muted">{signal.summary}</p>
      <Answered asked={asked}>
        {(themes) =>
          themes.length === 0 ? (
            <p>No other signal is like this one.</p>
          ) : (
            <>
              <div class="similar">
                {themes.map(({ id, label, isOwn, signal_count, signals }) => (
                  <section key={id}>
                    {(isOwn || signal_count > 1) && <h3>{isOwn ? "In its theme" : `Theme: ${label}`}</h3>}
                    <SignalLinks signals={signals} atFirst={3} ticks={ticks} />
                  </section>
                ))}
              </div>
              <div class="buttons is-end">
                <Button label="Cancel" onClick={closeDialog} />
                <Button
                  label={ticks.changed.length > 0 ? `Merge with ${plural(ticks.changed.length, "signal")}` : "Merge"}
                  look="primary"
                  disabled={ticks.changed.length === 0}
                  onClick={mergeTicked}
                />
              </div>
            </>
          )
        }
      </Answered>
    </Dialog>
  );
}
