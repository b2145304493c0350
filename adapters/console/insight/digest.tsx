import type { DigestData, Totals } from "../../../commands/insight/data.ts";
import { SECOND, showDuration } from "../../../src/text/time.ts";
import { number } from "../../../src/text/words.ts";
import { useData } from "../api/use-answer.ts";
import { change, type Route, route, toSignals } from "../shell/route.ts";
import { useStore } from "../store.ts";
import { Segments } from "../ui/choice.tsx";
import { Link } from "../ui/link.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Answered } from "../ui/states.tsx";
import { type Linked, SignalLinks, themeLink } from "./signal-links.tsx";

const PERIODS = [
  ["1d", "24h"],
  ["", "7d"],
  ["30d", "30d"],
  ["90d", "90d"],
] as const;

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

const FIGURES: { name: keyof Totals; label: string; show(value: number): string }[] = [
  { name: "entries", label: "Entries", show: number },
  { name: "new", label: "New signals", show: number },
  { name: "regressed", label: "Regressed", show: number },
  { name: "resolved", label: "Resolved", show: number },
  { name: "median_seconds_to_resolve", label: "Median time to resolve", show: (value) => showDuration(value * SECOND) },
];

const HAPPENINGS = [
  ["new", "New"],
  ["regressed", "Regressed"],
  ["resolved", "Resolved"],
] as const;

type Active = DigestData["themes"][number];

const activeLink = (theme: Active): Linked => ({ ...themeLink(theme), count: theme.in_period });

const worseLink = (theme: Active): Linked => ({
  ...activeLink(theme),
  summary: `${theme.label} (up from ${number(theme.in_previous)} to ${number(theme.in_period)})`,
});

export function DigestPage() {
  const { period } = useStore(route);
  const asked = useData<DigestData>(`digest ${period || "7d"}`);
  const dates = asked.value && DATES.formatRange(new Date(asked.value.from), new Date(asked.value.to));
  return (
    <>
      <PageHead title="Digest" tally={dates && `${dates}, against the period before`} asked={asked}>
        <Segments label="Period" value={period} options={PERIODS} onChange={(period) => change({ period })} />
      </PageHead>
      <Answered asked={asked}>
        {(digest) => (
          <div class="sheet">
            {digest.worse.length > 0 && <Section title="Got worse" signals={digest.worse.map(worseLink)} />}
            <dl class="figures">
              {FIGURES.map((figure) => (
                <Figure key={figure.name} digest={digest} {...figure} />
              ))}
            </dl>
            <Section title="Top themes" signals={digest.themes.map(activeLink)} />
            <Section
              title="Waiting for a human"
              all={{ owner: "operator" }}
              total={digest.queue.waiting}
              signals={digest.queue.oldest.map((signal) => ({ ...signal, time: signal.first_seen }))}
            />
            {HAPPENINGS.map(([name, title]) => (
              <Section
                key={name}
                title={title}
                all={
                  digest.signal_ids[name].length === digest.totals[name]
                    ? toSignals(digest.signal_ids[name])
                    : undefined
                }
                total={digest.totals[name]}
                signals={digest[name]}
              />
            ))}
          </div>
        )}
      </Answered>
    </>
  );
}

function Figure({ digest, name, label, show }: { digest: DigestData } & (typeof FIGURES)[number]) {
  const [value, difference] = [digest.totals[name], digest.change[name]];
  const isUp = (difference ?? 0) > 0;
  const tone = isUp === (name === "resolved") ? "is-good" : "is-bad";
  return (
    <div class="card">
      <dt>{label}</dt>
      <dd class="figure">{value === null ? "–" : show(value)}</dd>
      {difference ? (
        <dd class={tone}>{`${isUp ? "↑ up" : "↓ down"} ${show(Math.abs(difference))}`}</dd>
      ) : (
        <dd class="muted">{difference === 0 ? "no change" : "nothing to compare"}</dd>
      )}
    </div>
  );
}

interface SectionProps {
  title: string;
  total?: number;
  signals: Linked[];
  /** The view that has the whole list. */
  all?: Partial<Route>;
}

function Section({ title, total = 0, signals, all }: SectionProps) {
  return (
    <section class="card">
      <div class="card-head">
        <div>
          <h2>
            {title} {total > signals.length && <span class="muted">{`${signals.length} of ${number(total)}`}</span>}
          </h2>
        </div>
        {all && signals.length > 0 && (
          <Link class="see-all" to={all}>
            See all
          </Link>
        )}
      </div>
      {signals.length > 0 ? <SignalLinks signals={signals} /> : <p class="muted">None.</p>}
    </section>
  );
}
