import { useLayoutEffect, useState } from "preact/hooks";
import type { FrictionSettings } from "../../../src/config/schema.ts";
import { messageOf } from "../../../src/errors.ts";
import { request } from "../api/client.ts";
import { useAnswer } from "../api/use-answer.ts";
import { tell } from "../shell/notices.tsx";
import { unsaved } from "../shell/route.ts";
import { chooseScheme, scheme } from "../shell/scheme.ts";
import { useStore } from "../store.ts";
import { Button, useBusy } from "../ui/button.tsx";
import { Segments } from "../ui/choice.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Answered, Problem, Problems } from "../ui/states.tsx";
import { KEYS, type Key } from "./keys.ts";
import { type Edit, Setting, valueFrom } from "./setting.tsx";

interface Settings {
  friction: FrictionSettings;
  defaults: FrictionSettings;
  path: string;
  warnings: string[];
}

type Edits = Partial<Record<Key, Edit>>;

const SCHEMES = [
  ["", "System"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

export function SettingsPage() {
  const asked = useAnswer("settings", () => request<Settings>("/settings"));
  const chosen = useStore(scheme);
  // Only what was edited is sent, so a key changed in the file meanwhile keeps its value.
  const [edits, setEdits] = useState<Edits>({});
  useLayoutEffect(() => {
    unsaved.set(Object.keys(edits).length > 0 ? "You have changed the settings." : "");
    return () => unsaved.set("");
  }, [edits]);
  return (
    <>
      <PageHead title="Settings" tally={asked.value?.path} asked={asked} />
      <Problems texts={asked.value?.warnings ?? []} />
      <Answered asked={asked}>
        {(settings) => (
          <div class="sheet">
            <SettingsForm {...{ settings, edits, setEdits }} />
            <section class="card setting">
              <div>
                <h2>Appearance</h2>
                <p class="muted">For this browser only.</p>
              </div>
              <Segments label="Appearance" value={chosen} options={SCHEMES} onChange={chooseScheme} />
            </section>
          </div>
        )}
      </Answered>
    </>
  );
}

function SettingsForm({
  settings,
  edits,
  setEdits,
}: {
  settings: Settings;
  edits: Edits;
  setEdits(edits: Edits): void;
}) {
  const [isBusy, start] = useBusy();
  const [error, setError] = useState<string>();
  const [saved, setSaved] = useState<{ over: Settings; answer: Settings }>();
  const { friction, defaults } = saved?.over === settings ? saved.answer : settings;
  const edited = Object.entries(edits) as [Key, Edit][];

  function discard(): void {
    setEdits({});
    setError(undefined);
  }
  async function save(): Promise<void> {
    const body = { friction: Object.fromEntries(edited.map(([key, edit]) => [key, valueFrom(edit, defaults[key])])) };
    try {
      setSaved({ over: settings, answer: await request<Settings>("/settings", { method: "PATCH", body }) });
      discard();
      tell("Saved the settings");
    } catch (problem) {
      setError(messageOf(problem));
    }
  }
  return (
    <form
      class="card settings"
      onSubmit={(event) => {
        event.preventDefault();
        start(save);
      }}
    >
      {(Object.keys(KEYS) as Key[]).map((key) => (
        <Setting
          key={key}
          name={key}
          value={friction[key]}
          usual={defaults[key]}
          edit={edits[key]}
          onEdit={(edit) => setEdits({ ...edits, [key]: edit })}
        />
      ))}
      <div class="save">
        <Problem text={error} />
        <div class="buttons is-end">
          <span class="muted">Saving keeps the file's comments, and needs no restart.</span>
          <Button label="Discard" disabled={edited.length === 0} onClick={discard} />
          <Button label="Save" look="primary" type="submit" isBusy={isBusy} disabled={edited.length === 0} />
        </div>
      </div>
    </form>
  );
}
