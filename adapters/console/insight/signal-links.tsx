import { useState } from "preact/hooks";
import type { ThemeItem } from "../../../commands/insight/data.ts";
import { number } from "../../../src/text/words.ts";
import { toSignals } from "../shell/route.ts";
import { Button } from "../ui/button.tsx";
import { Link } from "../ui/link.tsx";
import { Age, Badge, Count, SeverityBadge } from "../ui/marks.tsx";

export interface Linked {
  id: string;
  summary: string;
  severity?: string;
  count?: number;
  open?: boolean;
  /** A time to show as an age. */
  time?: string;
  /** The signals to open, if not the one with this id. */
  ids?: string[];
}

export const signalIds = ({ signals }: ThemeItem): string[] => signals.map(({ id }) => id);

export const themeLink = (theme: ThemeItem): Linked => ({ ...theme, summary: theme.label, ids: signalIds(theme) });

export interface Ticks {
  /** What a tick means, to go before each summary in its checkbox's name. */
  verb: string;
  /** The ids whose boxes are not as they began. */
  changed: string[];
  has(id: string): boolean;
  toggle(id: string): void;
}

export function useTicks(verb: string, atFirst: boolean): Ticks {
  const [changed, setChanged] = useState<string[]>([]);
  return {
    verb,
    changed,
    has: (id) => changed.includes(id) !== atFirst,
    toggle: (id) => setChanged((last) => (last.includes(id) ? last.filter((one) => one !== id) : [...last, id])),
  };
}

/** Leaves the unticked signals out of a theme's command. */
export const exceptOption = ({ changed }: Ticks): string => (changed.length > 0 ? ` except:${changed.join(",")}` : "");

interface Props {
  signals: Linked[];
  atFirst?: number;
  /** With these, a line is a checkbox in place of a link. */
  ticks?: Ticks;
  /** A button for the end of each line. */
  action?: { label: string; run(signal: Linked): unknown };
}

/** A short list whose lines open in the backlog. */
export function SignalLinks({ signals, atFirst = 8, ticks, action }: Props) {
  const [most, setMost] = useState(atFirst);
  return (
    <>
      <ul class="links">
        {signals.slice(0, most).map((signal) => {
          const { id, summary, severity, count = 1, open, time, ids = [id] } = signal;
          return (
            <li key={id}>
              {ticks ? (
                <label>
                  <input
                    type="checkbox"
                    aria-label={`${ticks.verb} ${summary}`}
                    checked={ticks.has(id)}
                    onChange={() => ticks.toggle(id)}
                  />
                  <span>{summary}</span>
                </label>
              ) : (
                <>
                  {severity && <SeverityBadge severity={severity} />}
                  <Link to={toSignals(ids)}>{summary}</Link>
                </>
              )}
              {open === false && <Badge text="resolved" tone="good" />}
              <Count count={count} />
              {time && <Age first={time} />}
              {action && <Button label={action.label} look="quiet" onClick={() => action.run(signal)} />}
            </li>
          );
        })}
      </ul>
      {signals.length > most && (
        <Button
          label={`Show more (${number(signals.length - most)} left)`}
          look="quiet"
          onClick={() => setMost(most + 100)}
        />
      )}
    </>
  );
}
