import { ago, MINUTE, NO_TIME, parseTime } from "../../../src/text/time.ts";
import { number } from "../../../src/text/words.ts";
import { Store, useStore } from "../store.ts";

// The small parts that describe a signal or a theme.

const minutes = new Store(0);
setInterval(() => minutes.set(minutes.value + 1), MINUTE);

const EXACT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

export function exactTime(iso: string): string {
  const time = parseTime(iso);
  return time === NO_TIME ? "unknown" : EXACT.format(time);
}

/** First seen → last seen, or the one time. */
export function Age({ first, last = first }: { first: string; last?: string }) {
  useStore(minutes);
  const at = (iso: string, what: string, words = ago(parseTime(iso), Date.now())) => (
    <time dateTime={iso || undefined} title={what + exactTime(iso)}>
      {words}
    </time>
  );
  if (first === last) return <span class="age">{at(last, "")}</span>;
  return (
    <span class="age">
      {at(first, "First seen ", ago(parseTime(first), Date.now()).replace(/ ago|just /, ""))} → {at(last, "Last seen ")}
    </span>
  );
}

export function Badge({ text, tone }: { text: string; tone?: "bad" | "warn" | "good" | "accent" | "code" }) {
  return text ? <span class={tone ? `badge is-${tone}` : "badge"}>{text}</span> : null;
}

export const SeverityBadge = ({ severity }: { severity: string }) => (
  <Badge text={severity} tone={severity === "major" ? "bad" : undefined} />
);

export const KindBadge = ({ kind }: { kind: string }) => (
  <Badge text={kind} tone={kind === "model" ? "accent" : undefined} />
);

export const Payload = ({ text }: { text: string }) => (
  <div class="payload">
    <pre>{text}</pre>
  </div>
);

export const Count = ({ count }: { count: number }) => <span class="count">{count > 1 && `×${number(count)}`}</span>;

const BAR = { step: 6, width: 4, height: 24 };

export function Plot({ counts, label }: { counts: number[]; label: string }) {
  // With a floor on the scale, one occurrence does not look like a spike.
  const peak = Math.max(3, ...counts);
  const bars = (isDrawn: (count: number) => boolean) =>
    counts
      .map((count, at) => {
        const height = count === 0 ? 1 : Math.max(3, Math.round((BAR.height * count) / peak));
        return isDrawn(count) ? `M${at * BAR.step} ${BAR.height}v-${height}h${BAR.width}v${height}z` : "";
      })
      .join("");
  return (
    <svg class="plot" role="img" viewBox={`0 0 ${counts.length * BAR.step} ${BAR.height}`}>
      <title>{label}</title>
      <path class="none" d={bars((count) => count === 0)} />
      <path d={bars((count) => count > 0)} />
    </svg>
  );
}
