import { DETAIL_LIMIT, SUMMARY_LIMIT } from "../src/ledger/entry.ts";
import { clipCodePoints } from "../src/text/clip.ts";
import { AFTERMATHS, AGENTS, FAULTS, NOUNS, PARTS, TASKS, TOOLS } from "./corpus-words.ts";

/** The time of every generated ledger's last entry. */
export const CORPUS_END = Date.UTC(2026, 8, 1);
const SPAN_MS = 60 * 86_400_000;
const SIGNALS_PER_CAUSE = 5;

export interface Report {
  kind: "harness" | "model";
  summary: string;
  detail: string;
  tool: string;
  /** Reports with the same cause are different wordings of one problem. */
  cause: number;
}

type Random = () => number;

/** The Park-Miller generator. */
export function seeded(seed: number): Random {
  let state = ((Math.abs(Math.trunc(seed)) * 7919 + 104_729) % 2_147_483_646) + 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

const pick = <T>(random: Random, from: readonly T[], skew = 1): T =>
  from[Math.floor(random() ** skew * from.length)] as T;

function inventCause(random: Random) {
  const [tool, area, topic, part] = [TOOLS, NOUNS, NOUNS, PARTS].map((from) => pick(random, from));
  return {
    tool: `${tool}`,
    wordings: pick(random, FAULTS),
    names: [`the ${area}-${topic} ${part}`, `${tool} in the ${area} ${topic} ${part}`, `\`${tool} ${area}:${topic}\``],
    evidence: [
      `${tool} points at ${area}/${topic}_${part}`,
      `the trace from ${tool} ends in ${area}.${topic}.${part}`,
      `see the ${topic} ${part} under packages/${area}`,
    ],
  };
}

function word(random: Random, cause: ReturnType<typeof inventCause>): string {
  const fault = pick(random, cause.wordings).replace("%", pick(random, cause.names));
  const task = `${pick(random, TASKS)} the ${pick(random, NOUNS)} ${pick(random, PARTS)}`;
  const sentences = [random() < 0.7 ? `${task}${pick(random, [", ", " → ", ": "])}${fault}` : fault];
  if (random() < 0.8) sentences.push(`${pick(random, cause.evidence)}:${Math.ceil(random() * 900)}`);
  if (random() < 0.3) sentences.push(`run ${Math.floor(random() * 2 ** 31).toString(16)}`);
  for (let more = Math.floor(random() * 4.5); more > 0; more--) sentences.push(pick(random, AFTERMATHS));
  return [...new Set(sentences)].join("; ");
}

/** Reports that all differ in summary: a few causes are reported in many wordings, and most in a few. */
export function reports(count: number, seed = 1): Report[] {
  const random = seeded(seed);
  const causes = Array.from({ length: Math.ceil(count / SIGNALS_PER_CAUSE) }, (_, id) => ({
    id,
    ...inventCause(random),
  }));
  const bySummary = new Map<string, Report>();
  while (bySummary.size < count) {
    const cause = pick(random, causes, 1.6);
    const text = word(random, cause);
    const summary = clipCodePoints(text, SUMMARY_LIMIT);
    const detail =
      summary === text
        ? `Seen with ${cause.tool}; ${pick(random, AFTERMATHS)}; ${pick(random, AFTERMATHS)}; ${pick(random, cause.evidence)}.`
        : text;
    const kind = cause.wordings[0]?.startsWith("I ") ? "model" : "harness";
    bySummary.set(summary, {
      kind,
      summary,
      detail: clipCodePoints(detail, DETAIL_LIMIT),
      tool: cause.tool,
      cause: cause.id,
    });
  }
  return [...bySummary.values()];
}

function timestamp(ms: number): string {
  const micros = String(Math.floor((ms % 1) * 1000)).padStart(3, "0");
  return `${new Date(Math.floor(ms)).toISOString().slice(0, -1)}${micros}+00:00`;
}

/** A signal's own fields, serialised once for all its entries. */
function fieldsOf(random: Random, { kind, summary, detail, tool }: Report): string {
  const severity = random() < 0.1 ? "major" : "minor";
  const captured = random() < 0.15 ? { source: "auto", tool: "run_command", suggest: tool } : {};
  return JSON.stringify({ kind, severity, source: "agent", summary, detail, ...captured }).slice(1, -1);
}

/** Friction lines, without newlines, that form exactly `signals` signals: a few frequent and many rare. */
export function* ledgerLines(entries: number, signals: number, seed = 1): Iterable<string> {
  if (signals > entries || (signals < 1 && entries > 0)) {
    throw new RangeError(`${entries} entries can't form ${signals} signals`);
  }
  const random = seeded(seed + 1);
  const fields = reports(signals, seed).map((report) => fieldsOf(random, report));
  let seen = 0;
  for (let line = 0; line < entries; line++) {
    const isNew = seen === 0 || random() * (entries - line) < signals - seen;
    const signal = isNew ? seen++ : Math.floor(random() ** 4 * seen);
    const time = CORPUS_END - (SPAN_MS * (entries - 1 - line)) / entries;
    const agent = AGENTS[(signal + Math.floor(random() ** 3 * AGENTS.length)) % AGENTS.length];
    const session = random() < 0.4 ? `,"session_id":"${agent}-${Math.floor(time / 3_600_000).toString(36)}"` : "";
    // Resolving is by signal, so the stamps go on one signal in twenty.
    const stamp =
      signal % 20 === 13
        ? `,"resolved_at":"${timestamp(CORPUS_END + signal / 20)}","resolved_reason":"Fixed upstream"`
        : "";
    yield `{"ts":"${timestamp(time)}",${fields[signal]},"agent":"${agent}"${session}${stamp}}`;
  }
}
