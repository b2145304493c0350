import type { ThemeItem } from "../../../commands/insight/data.ts";
import { plural } from "../../../src/text/words.ts";
import { type Answer, command, pressFirst } from "../api/client.ts";
import { useAnswer } from "../api/use-answer.ts";
import { inOrder, tell } from "../shell/notices.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { ReasonForm } from "../ui/reason-form.tsx";
import { Answered } from "../ui/states.tsx";
import { SignalLinks } from "./signal-links.tsx";

interface Changed {
  signals: { id: string; summary: string; count: number }[];
}

export const askToResolve = (theme: ThemeItem, onChange: () => void): void =>
  showDialog(<ResolveTheme theme={theme} onChange={onChange} />);

const scopeOf = ({ data }: Answer<Changed>) => String(data.signals.map(({ id }) => id).sort());

function ResolveTheme({ theme, onChange }: { theme: ThemeItem; onChange(): void }) {
  const text = `themes resolve ${theme.id}`;
  const asked = useAnswer(text, () => command<Changed>(text));

  async function resolve(seen: Answer<Changed>, reason: string): Promise<void> {
    // The reason is part of what a preview confirms, so giving one needs a new preview of the same signals.
    const preview = reason ? await command<Changed>(`${text} reason:${reason}`) : seen;
    if (scopeOf(preview) !== scopeOf(seen))
      throw new Error("The theme has changed, so nothing was resolved. Look again.");
    const resolved = await pressFirst<Changed>(preview);
    const what = plural(resolved.data.signals.length, "signal");
    tell(`Resolved ${what}`, async () => {
      await pressFirst(resolved);
      tell(`Reopened ${what}`);
    });
  }
  return (
    <Dialog title={`Resolve “${theme.label}”?`} look="wide">
      <Answered asked={asked}>
        {(preview) => (
          <>
            <p class="muted">A theme is a guess at one cause. Check that the fix covers all of these.</p>
            <SignalLinks signals={preview.data.signals} atFirst={100} />
            <ReasonForm
              label={`Resolve ${plural(preview.data.signals.length, "signal")}`}
              onSubmit={(reason) => inOrder(() => resolve(preview, reason)).then(onChange)}
            />
          </>
        )}
      </Answered>
    </Dialog>
  );
}
