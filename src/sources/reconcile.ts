import { basename } from "node:path";
import { repositoryOf } from "../files/repository.ts";
import { frictionLine } from "../ledger/compose.ts";
import { REASON_LIMIT, type Stamp } from "../ledger/entry.ts";
import { hashText } from "../ledger/hash.ts";
import { listUnder } from "../maps.ts";
import { clipCodePoints, firstLine } from "../text/clip.ts";
import { mask } from "../text/secrets.ts";
import { DAY, formatTime, HOUR, NO_TIME, parseTime } from "../text/time.ts";
import { type Copies, isAsRead, type LogFile } from "./copies.ts";
import type { SourceLog } from "./logs.ts";
import { type FileReading, readLogFile } from "./read-file.ts";
import {
  type Copy,
  type FileRead,
  hexHash,
  type KnownReport,
  type LogRecord,
  type LogRecords,
  type Sighting,
} from "./records.ts";
import type { SourceReport } from "./source.ts";
import { flatten, lettersOf, paragraphs } from "./summary.ts";

/** How many letters two summaries must share before one is taken for the other with a note added. */
const SHARED_START = 12;
/** A log that is new to us and has more reports than this was copied here, and not begun just now. */
const FIRST_REPORTS = 5;

/** Works out how the records of a log change, now that its files have. */
export class Reconciliation {
  /** Copies come last, so that after a crash part-way their files are read again. */
  readonly changes = new Map<string, LogRecord | null>();
  /** Whether an entry has just left the log. */
  hasRemovals = false;
  readonly #known = new Map<string, KnownReport>();
  readonly #idsByName = new Map<string, string>();
  readonly #log: SourceLog;
  readonly #records: LogRecords;
  readonly #now: number;

  private constructor(log: SourceLog, records: LogRecords, now: number) {
    [this.#log, this.#records, this.#now] = [log, records, now];
    for (const [id, record] of records) {
      if (record.type !== "report") continue;
      this.#known.set(id, record);
      for (const name of record.names) this.#idsByName.set(name, id);
    }
  }

  static async of(log: SourceLog, records: LogRecords, copies: Copies, now: number): Promise<Reconciliation> {
    const self = new Reconciliation(log, records, now);
    const read = new Map<string, Copy>();
    for (const [path, { checkout, files }] of copies) {
      const before = records.get(path) as Copy | undefined;
      const place = { isMain: path === log.location, isFirstRead: !before, branch: repositoryOf(checkout).branch };
      const copy: Copy = { type: "copy", files: {} };
      for (const file of files) {
        const old = before?.files[file.path];
        const isSame = isAsRead(file, old) && old.sightings.every(([id]) => self.#known.has(id));
        copy.files[file.path] = isSame ? old : await self.#read(file, old, place);
      }
      read.set(path, copy);
    }
    self.#stamp(read);
    for (const [path, { type }] of records) if (type === "copy" && !read.has(path)) self.changes.set(path, null);
    for (const [path, copy] of read) self.changes.set(path, copy);
    return self;
  }

  async #read(file: LogFile, before: FileRead | undefined, place: Place): Promise<FileRead> {
    const reading = await readLogFile(this.#log.source, file, before);
    const { reports, skipped, isWhole, endsMidLine } = reading;
    const { version, size } = file;
    const old = before?.sightings ?? [];
    const ids = this.#identify(reports, old);

    const isCut = before && this.#isCutShort(file, before, reports, endsMidLine);
    const isWaiting = before && !isCut && file.isFresh && size < before.size && this.#hasLostItsEnd(old, reading, ids);
    if (isCut || isWaiting) {
      const until = isCut ? "for now" : "until it is committed or a minute old";
      const cause = `the file stops short here, as if half-saved, so nothing in it is resolved ${until}`;
      return { ...before, version, isWaiting, skipped: [{ line: reports.at(-1)?.line ?? 1, cause }] };
    }

    const isBegunNow = file.isFresh && reports.length <= FIRST_REPORTS;
    const sightings = reports.map((report, index): Sighting => {
      const id = ids[index] as string;
      this.#take(id, report, place, isBegunNow);
      const { line, done } = report;
      if (!done) return [id, line];
      return [
        id,
        line,
        { ...done, reason: clipCodePoints(mask(done.reason), REASON_LIMIT), by: done.by && mask(done.by) },
      ];
    });
    // What an unsure file said before stands, and it can only add to that.
    const kept = isWhole ? sightings : [...new Map([...sightings, ...old].map((one) => [one[0], one])).values()];
    return { version, size, endsMidLine, skipped, sightings: kept };
  }

  /** Whether the file has shrunk to nothing, or to a point within a line that was not its end. */
  #isCutShort({ size }: LogFile, before: FileRead, reports: SourceReport[], endsMidLine: boolean): boolean {
    if (!endsMidLine || size >= before.size || before.sightings.length === 0) return false;
    const inOrder = (a: { line: number }, b: { line: number }) => a.line - b.line;
    const old = before.sightings.map(([id, line]) => ({ line, hash: this.#known.get(id)?.hash })).sort(inOrder);
    const now = reports.toSorted(inOrder).map(hashOf);
    if (now.includes(old.at(-1)?.hash ?? 0)) return false;
    // Where the author never ends the file with a line break, only a report that was itself cut gives it away.
    return (
      size === 0 || !before.endsMidLine || (now.length < old.length && !old.some(({ hash }) => hash === now.at(-1)))
    );
  }

  /** Whether open entries went with the file's last lines, and nothing before them moved. Only time tells why. */
  #hasLostItsEnd(old: Sighting[], { reports, text }: FileReading, ids: string[]): boolean {
    const lineOfId = new Map(reports.map(({ line }, index) => [ids[index], line]));
    if (old.every(([id, , done]) => done || lineOfId.has(id))) return false;
    const lines = text.trimEnd().split("\n").length;
    // An entry that the cut went through may have become anything.
    const isBetweenEntries = old.some(([, line]) => line === lines + 1);
    const cutOne = isBetweenEntries
      ? 0
      : old.reduce((last, [, line]) => (line <= lines ? Math.max(last, line) : last), 0);
    return old.every(([id, line]) => line === cutOne || lineOfId.get(id) === (line <= lines ? line : undefined));
  }

  /** The entry id of each report. One that is new to us may be one that the file has just lost, with a note added. */
  #identify(reports: SourceReport[], old: Sighting[]): string[] {
    const ids = reports.map(({ id }) => this.#idsByName.get(hexHash(id)));
    const present = new Set(ids);
    const lost = new Map<string, { id: string; letters: string; hash: number }[]>();
    const byHash = new Map<number, string>();
    for (const [id] of old) {
      const known = present.has(id) ? undefined : this.#known.get(id);
      if (!known) continue;
      const letters = lettersOf(uncutSummary(known));
      const start = letters.slice(0, SHARED_START);
      listUnder(lost, start, { id, letters, hash: known.hash });
      byHash.set(known.hash, id);
    }
    const claim = (id: string | undefined) => (id && !present.has(id) ? present.add(id) && id : undefined);
    const extended = ({ summary }: SourceReport) => {
      const now = lettersOf(mask(summary));
      const alike = lost.get(now.slice(0, SHARED_START)) ?? [];
      return alike.find(({ id, letters }) => !present.has(id) && (now.startsWith(letters) || letters.startsWith(now)))
        ?.id;
    };
    const unchanged = reports.map(
      (report, index) => ids[index] ?? (lost.size > 0 ? claim(byHash.get(hashOf(report))) : undefined),
    );
    return reports.map((report, index) => {
      const name = `${this.#log.location}\0${report.id}`;
      return (
        unchanged[index] ??
        (lost.size > 0 ? claim(extended(report)) : undefined) ??
        (hexHash(name) + hexHash(name, 1)).slice(4)
      );
    });
  }

  #take(id: string, report: SourceReport, { isMain, isFirstRead, branch }: Place, isBegunNow: boolean): void {
    const [known, name, hash] = [this.#known.get(id), hexHash(report.id), hashOf(report)];
    this.#idsByName.set(name, id);
    const isNamed = known?.names.includes(name);
    // The main checkout's wording stands.
    const keepsText = known && (known.hash === hash || (known.wasInMain && !isMain));
    if (keepsText && isNamed && (known.wasInMain || !isMain)) return;

    const dated = parseTime(report.ts);
    const isOld = dated === NO_TIME ? !isBegunNow : this.#now - dated > (report.ts?.endsWith("T00:00") ? DAY : HOUR);
    const first = known ?? {
      time: dated === NO_TIME ? this.#now : dated,
      branch,
      // A copy that is new to us may be a fresh clone, or a log that was begun just now.
      isBackfill: isFirstRead && isOld,
    };
    this.#put(id, {
      ...first,
      ...(keepsText ? known : { hash, line: lineOf(report, known && uncutSummary(known), id, first) }),
      type: "report",
      names: isNamed && known ? known.names : [...(known?.names ?? []), name],
      wasInMain: isMain || (known?.wasInMain ?? false),
    });
  }

  /** Gives each report the stamp that the copies now call for. */
  #stamp(copies: Map<string, Copy>): void {
    const states = new Map<string, { isInMain: boolean; done: Sighting[2] }>();
    for (const [path, { files }] of copies) {
      for (const [id, , done] of Object.values(files).flatMap(({ sightings }) => sightings)) {
        const other = states.get(id);
        states.set(id, { isInMain: other?.isInMain || path === this.#log.location, done: other?.done ?? done });
      }
    }
    for (const [id, known] of this.#known) {
      const state = states.get(id);
      const isRemoved = !state || (known.wasInMain && !state.isInMain);
      // Clearing away what was done already does not change why it was resolved.
      if (isRemoved && known.stamp) continue;
      const done = isRemoved ? { reason: "Removed from the source." } : state.done;
      this.hasRemovals ||= isRemoved;
      if (done?.reason !== known.stamp?.reason)
        this.#put(id, { ...known, stamp: done && this.#stampOf(done, id, known) });
    }
  }

  #stampOf({ reason, at, by }: NonNullable<Sighting[2]>, id: string, { time, stamp }: KnownReport): Stamp {
    // What was done before we came was not done today.
    const noticed = this.#records.has(id) ? this.#now : time;
    const when = Math.max(time, parseTime(at) || noticed);
    return { at: stamp?.at ?? formatTime(when), by: by || basename(this.#log.location), reason };
  }

  #put(id: string, known: KnownReport): void {
    this.#known.set(id, known);
    this.changes.set(id, known);
  }
}

interface Place {
  isMain: boolean;
  isFirstRead: boolean;
  branch: string | undefined;
}

const hashOf = ({ ts, summary, detail, severity, tags, harness, issueUrl }: SourceReport) =>
  hashText([ts, summary, detail, severity, tags, harness, issueUrl].join("\0"));

/** A summary that was cut opens the detail in full. */
const uncutSummary = ({ line: { summary, detail } }: KnownReport) =>
  summary.endsWith("…") && detail.startsWith(summary.slice(0, -1)) ? firstLine(detail) : summary;

/** A summary names its signal, so it stays as it was while the report still starts with it. */
function lineOf(
  report: SourceReport,
  old: string | undefined,
  id: string,
  first: Pick<KnownReport, "time" | "branch">,
) {
  const { severity, tags, harness, issueUrl } = report;
  let { summary, detail } = report;
  if (old) summary = mask(summary);
  if (old && lettersOf(summary + mask(detail)).startsWith(lettersOf(old))) {
    if (lettersOf(summary).length > lettersOf(old).length) {
      detail = paragraphs([summary.startsWith(old) ? flatten(summary.slice(old.length)) : summary, detail]);
    }
    summary = old;
  }
  const line = frictionLine({ id, summary, detail, severity, tags, harness, branch: first.branch }, first.time);
  return Object.assign(JSON.parse(line), { issue_url: issueUrl });
}
