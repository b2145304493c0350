import { filledIn, type Dialog as Question } from "../../../src/reply.ts";
import { command, done, headingOf, wordsOf } from "../api/client.ts";
import { complain, inOrder, tell } from "../shell/notices.tsx";
import { Store } from "../store.ts";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";

/** Counts the replies and hints that were written or removed here. */
export const answered = new Store(0);

export const runAnswer = (text: string): Promise<boolean> =>
  inOrder(async () => {
    const reply = done(await command(text));
    answered.set(answered.value + 1);
    tell(headingOf(reply), true);
  });

/** Opens the dialog that chat would open for this verb. */
export async function askFor(verb: "reply" | "hint", id: string): Promise<void> {
  try {
    const asked = await command<{ dialog?: Question }>(`${verb} id:${id}`);
    if (!asked.data.dialog) throw new Error(wordsOf(asked));
    showDialog(<AnswerDialog {...asked.data.dialog} />);
  } catch (error) {
    complain(error);
  }
}

function AnswerDialog({ title, about, command, fields }: Question) {
  function send(field: (name: string) => string): Promise<boolean> {
    const options = fields.flatMap(({ option }) => (option ? [[option, field(option)]] : []));
    return runAnswer(filledIn(command, field("text"), Object.fromEntries(options)));
  }
  return (
    <Dialog title={title}>
      <p class="muted">{about}</p>
      <DialogForm label="Send" onSubmit={send}>
        {fields.map(({ label, option, limit, start }) =>
          option ? (
            <label key={label} class="field">
              {label} (optional)
              <input name={option} maxLength={limit} defaultValue={start} autocomplete="off" />
            </label>
          ) : (
            <label key={label} class="field">
              {label}
              <textarea
                name="text"
                autofocus
                rows={4}
                required
                maxLength={limit}
                defaultValue={start}
                onKeyDown={sendOnModEnter}
              />
            </label>
          ),
        )}
      </DialogForm>
    </Dialog>
  );
}

function sendOnModEnter({ key, ctrlKey, metaKey, target }: KeyboardEvent): void {
  if (key === "Enter" && (ctrlKey || metaKey)) (target as HTMLTextAreaElement).form?.requestSubmit();
}
