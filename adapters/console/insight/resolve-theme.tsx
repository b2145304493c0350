import type { ThemeItem } from "../../../commands/insight/data.ts";
import { firstCommand } from "../../../src/reply.ts";
import { plural } from "../../../src/text/words.ts";
import { type Answer, command, done } from "../api/client.ts";
import { useAnswer } from "../api/use-answer.ts";
import { inOrder, tell } from "../shell/notices.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { DialogForm, ReasonField } from "../ui/dialog-form.tsx";
import { Answered } from "../ui/states.tsx";
import { exceptOption, SignalLinks, useTicks } from "./signal-links.tsx";

interface Changed {
  signals: { id: string; summary: string; count: number }[];
}

export const askToResolve = (theme: ThemeItem, onChange: () => void): void =>
  showDialog(<ResolveTheme theme={theme} onChange={onChange} />);

function ResolveTheme({ theme, onChange }: { theme: ThemeItem; onChange(): void }) {
  const text = `resolve id:${theme.id}`;
  const asked = useAnswer(text, () => command<Changed>(text));
  const ticks = useTicks("Resolve", true);

  async function resolve(preview: Answer<Changed>, reason: string): Promise<void> {
    // It is this preview that is confirmed, so an entry that has come since stays open.
    const confirm = `${firstCommand(preview)}${exceptOption(ticks)}${reason && ` reason:${reason}`}`;
    const resolved = done(await command<Changed>(confirm));
    tell(`Resolved ${plural(resolved.data.signals.length, "signal")}`, true);
    onChange();
  }
  return (
    <Dialog title={`Resolve “${theme.label}”?`} look="wide">
      <Answered asked={asked}>
        {(preview) => {
          const { signals } = preview.data;
          const kept = signals.length - ticks.changed.length;
          if (preview.outcome !== "unconfirmed") return <p>This theme has been resolved already.</p>;
          return (
            <>
              {signals.length > 1 && (
                <p class="muted">
                  A theme is a guess at one cause. The ticked signals are resolved and merged as one problem. Any that
                  you untick stays open, and is split from the theme.
                </p>
              )}
              <SignalLinks signals={signals} atFirst={100} ticks={signals.length > 1 ? ticks : undefined} />
              <DialogForm
                label={`Resolve ${plural(kept, "signal")}`}
                disabled={kept === 0}
                onSubmit={(field) => inOrder(() => resolve(preview, field("reason")))}
              >
                <ReasonField />
              </DialogForm>
            </>
          );
        }}
      </Answered>
    </Dialog>
  );
}
