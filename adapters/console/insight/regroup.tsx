import { useEffect, useRef } from "preact/hooks";
import { clip } from "../../../src/text/clip.ts";
import { plural } from "../../../src/text/words.ts";
import { TITLE_LIMIT } from "../../../src/themes/title.ts";
import { command, done, wordsOf } from "../api/client.ts";
import { inOrder, tell } from "../shell/notices.tsx";
import { Store } from "../store.ts";
import { Button } from "../ui/button.tsx";
import { closeDialog, Dialog, showDialog } from "../ui/dialog.tsx";

/** Counts merges, splits and titles, and their undoing. Each can change the theme of any signal on the page. */
export const regrouped = new Store(0);

interface Decided {
  signal_ids: string[];
  /** Absent where it was so already. */
  theme_id?: string;
}

async function run(text: string) {
  const reply = done(await command<Decided>(text));
  regrouped.set(regrouped.value + 1);
  return reply;
}

const decide = (text: string, say: (decided: Decided) => string): Promise<void> =>
  inOrder(async () => {
    const reply = await run(text);
    if (reply.data.theme_id === undefined) return tell(wordsOf(reply));
    tell(say(reply.data), async () => tell(wordsOf(await run("undo"))));
  });

/** Takes the ids of signals or themes. */
export const merge = (ids: string[]): Promise<void> =>
  decide(`merge ${ids.join(" ")}`, ({ signal_ids }) => `Merged ${plural(signal_ids.length, "signal")}`);

export const split = ({ id, summary }: { id: string; summary: string }): Promise<void> =>
  decide(`split id:${id}`, () => `Split “${clip(summary, 60)}” into a theme of its own`);

interface Named {
  id: string;
  label: string;
}

export const askTitle = (theme: Named): void => showDialog(<Retitle theme={theme} />);

function Retitle({ theme }: { theme: Named }) {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.select(), []);
  function submit(event: Event): void {
    event.preventDefault();
    const title = field.current?.value.trim() ?? "";
    closeDialog();
    void decide(`title id:${theme.id} ${title}`, () => "Titled the theme");
  }
  return (
    <Dialog title="Retitle the theme">
      <form class="stack" onSubmit={submit}>
        <label class="field">
          Title
          <input
            ref={field}
            autofocus
            required
            pattern=".*\S.*"
            maxLength={TITLE_LIMIT}
            defaultValue={clip(theme.label, TITLE_LIMIT)}
            autocomplete="off"
          />
        </label>
        <div class="buttons is-end">
          <Button label="Cancel" onClick={closeDialog} />
          <Button label="Save" look="primary" type="submit" />
        </div>
      </form>
    </Dialog>
  );
}
