import { useEffect, useRef } from "preact/hooks";
import { clip } from "../../../src/text/clip.ts";
import { plural } from "../../../src/text/words.ts";
import { TITLE_LIMIT } from "../../../src/themes/title.ts";
import { command, done, wordsOf } from "../api/client.ts";
import { inOrder, quoted, tell } from "../shell/notices.tsx";
import { Store } from "../store.ts";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";

/** Counts merges, splits and titles. Each can change the theme of any signal on the page. */
export const regrouped = new Store(0);

interface Decided {
  signal_ids: string[];
  /** Absent where it was so already. */
  theme_id?: string;
}

const decide = (text: string, say: (decided: Decided) => string): Promise<boolean> =>
  inOrder(async () => {
    const reply = done(await command<Decided>(text));
    regrouped.set(regrouped.value + 1);
    if (reply.data.theme_id === undefined) tell(wordsOf(reply));
    else tell(say(reply.data), true);
  });

/** Takes the ids of signals or themes. */
export const merge = (ids: string[]): Promise<boolean> =>
  decide(`merge ${ids.join(" ")}`, ({ signal_ids }) => `Merged ${plural(signal_ids.length, "signal")}`);

export const split = ({ id, summary }: { id: string; summary: string }): Promise<boolean> =>
  decide(`split id:${id}`, () => `Split ${quoted(summary)} into a theme of its own`);

interface Named {
  id: string;
  label: string;
}

export const askTitle = (theme: Named): void => showDialog(<Retitle theme={theme} />);

function Retitle({ theme }: { theme: Named }) {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.select(), []);
  const retitle = (title: string) => decide(`title id:${theme.id} ${title}`, () => "Titled the theme");
  return (
    <Dialog title="Retitle the theme">
      <DialogForm label="Save" onSubmit={(field) => retitle(field("title"))}>
        <label class="field">
          Title
          <input
            ref={field}
            name="title"
            autofocus
            required
            pattern=".*\S.*"
            maxLength={TITLE_LIMIT}
            defaultValue={clip(theme.label, TITLE_LIMIT)}
            autocomplete="off"
          />
        </label>
      </DialogForm>
    </Dialog>
  );
}
