import type { HintItem } from "../../../src/answers/items.ts";
import { plural } from "../../../src/text/words.ts";
import { useData } from "../api/use-answer.ts";
import { toSignals } from "../shell/route.ts";
import { useStore } from "../store.ts";
import { Button } from "../ui/button.tsx";
import { Facts } from "../ui/facts.tsx";
import { Link } from "../ui/link.tsx";
import { exactTime } from "../ui/marks.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Answered, Empty } from "../ui/states.tsx";
import { answered, askFor, runAnswer } from "./dialog.tsx";
import { hintFigures } from "./facts.tsx";

export function HintsPage() {
  const asked = useData<{ items: HintItem[] }>("hints", useStore(answered));
  return (
    <>
      <PageHead title="Hints" tally={asked.value && plural(asked.value.items.length, "hint")} asked={asked} />
      <Answered asked={asked}>
        {({ items: hints }) =>
          hints.length === 0 ? (
            <Empty icon="bulb" title="No hints yet">
              <p>Open a signal and choose Hint. Every agent that meets the problem then gets your workaround.</p>
            </Empty>
          ) : (
            <div class="sheet">
              {hints.map((hint) => (
                <Hint key={hint.signal_id} hint={hint} />
              ))}
            </div>
          )
        }
      </Answered>
    </>
  );
}

function Hint({ hint }: { hint: HintItem }) {
  const { id, signal_id, label, text, when, by, at } = hint;
  return (
    <article class="card">
      <h2>{text}</h2>
      <Facts
        facts={{
          For: label ? <Link to={toSignals([id])}>{label}</Link> : "Entries that have left the ledger",
          When: when && <code>{when}</code>,
          Effect: hintFigures(hint),
          Written: `${exactTime(at)} by ${by}`,
        }}
      />
      <div class="buttons">
        {label && <Button label="Edit…" onClick={() => askFor("hint", signal_id)} />}
        <Button label="Remove" onClick={() => runAnswer(`unhint id:${signal_id}`)} />
      </div>
    </article>
  );
}
