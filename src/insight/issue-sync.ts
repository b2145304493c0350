import type { Signal } from "../backlog/signal.ts";
import { isOpen, newStamp, select, triage } from "../backlog/triage.ts";
import { View } from "../backlog/view.ts";
import type { Core } from "../core.ts";
import { FrictionError, messageOf } from "../errors.ts";
import { DETAIL_LIMIT } from "../ledger/entry.ts";
import { listUnder } from "../maps.ts";
import { clip } from "../text/clip.ts";
import { HOUR, NO_TIME, SECOND, showTime } from "../text/time.ts";
import { plural, someOf } from "../text/words.ts";
import { FILINGS, link, settle } from "./filing.ts";
import { isConfiguredRepo, issueAt } from "./issue-address.ts";
import { fenced } from "./markdown.ts";
import { once } from "./once.ts";
import { type Closing, type IssueRef, type Tracker, TrackerError } from "./tracker.ts";
import { current, eachSignal } from "./walk-backlog.ts";

interface Linked {
  url: string;
  issue: IssueRef;
  signals: string[];
  /** A signal of each theme that has the issue from signals that are gone. */
  heirs: string[];
  /** Unknown for an issue that we did not make. */
  filedAt: number | undefined;
}

const MOST_QUOTED = 5;
/** GitHub may suspend a client that keeps repeating a request that it refused. */
const REST_MS = HOUR;
const EVERYTHING = "*";

/** Keeps the backlog and its issues in step, a pass at a time. */
export class IssueSync {
  readonly #core: Core;
  readonly #tracker: Tracker;
  readonly #view: View;
  /** Issues whose close has been applied. They matter again only when one of their signals is open. */
  readonly #closed = new Set<string>();
  readonly #refusals = new Map<string, { error: TrackerError; until: number }>();
  #problems = new Set<string>();

  constructor(core: Core, tracker: Tracker) {
    this.#core = core;
    this.#tracker = tracker;
    this.#view = new View(core.backlog);
  }

  /** Lets the next pass ask about everything again, as after an edit to the config. */
  forgetRefusals(): void {
    this.#refusals.clear();
  }

  /** Never rejects: each problem is logged when it first appears, and the next pass tries again. */
  async pass(stopped?: AbortSignal): Promise<void> {
    const problems = new Set<string>();
    try {
      await this.#core.catchUp();
      await this.#core.themes.ready();
      await this.#finishFilings(problems);
      for (const linked of await this.#linkedIssues()) {
        if (stopped?.aborted) return;
        await this.#unlessRefused(linked.url, () => this.#follow(linked)).catch((error) => {
          // One bad issue must not hold up the others, but an outage, a rate limit or a bad token would meet them all.
          if (error instanceof TrackerError && error.fault !== "refused") throw error;
          problems.add(`${linked.url}: ${messageOf(error)}`);
        });
      }
    } catch (error) {
      problems.add(messageOf(error));
    }
    if (stopped?.aborted) return;
    for (const problem of problems) if (!this.#problems.has(problem)) this.#core.log.warn(`Issues: ${problem}`);
    this.#problems = problems;
  }

  /** Gives a recent refusal again, without asking. */
  async #unlessRefused<T>(about: string, ask: () => Promise<T>): Promise<T> {
    const { clock } = this.#core;
    for (const known of [this.#refusals.get(EVERYTHING), this.#refusals.get(about)])
      if (known && clock() < known.until) throw known.error;
    return ask().catch((error) => {
      const scope = error.fault === "unauthorised" ? EVERYTHING : error.fault === "refused" ? about : undefined;
      if (scope) this.#refusals.set(scope, { error, until: clock() + REST_MS });
      throw error;
    });
  }

  async #finishFilings(problems: Set<string>): Promise<void> {
    for (const filing of await this.#core.state.read(FILINGS)) {
      const look = () => settle(this.#core, this.#tracker, filing);
      const url =
        filing.url ??
        (await this.#unlessRefused(filing.marker, look).catch((error) => void problems.add(messageOf(error))));
      for (const failure of url ? await link(this.#core, filing.signals, url, "github") : []) problems.add(failure);
    }
  }

  /** Any writer of a ledger can put an address there, so only our own issues and the set repositories' are followed. */
  async #linkedIssues(): Promise<Linked[]> {
    const { settings, state } = this.#core;
    const ours = new Map((await state.read(FILINGS)).map(({ url, startedAt }) => [url, startedAt]));
    const byUrl = new Map<string, string[]>();
    await eachSignal(this.#view, ({ issueUrl, subject }) => {
      if (issueUrl) listUnder(byUrl, issueUrl, subject.id);
    });
    const heirs = new Map<string, string[]>();
    for (const { past, all } of await this.#core.themes.all(this.#view)) {
      if (past?.issueUrl) listUnder(heirs, past.issueUrl, (all[0] as Signal).subject.id);
    }
    return [...new Set([...byUrl.keys(), ...heirs.keys()])].flatMap((url) => {
      const issue = issueAt(url, settings);
      if (!issue || !(ours.has(url) || isConfiguredRepo(issue.repo, settings))) return [];
      return [{ url, issue, signals: byUrl.get(url) ?? [], heirs: heirs.get(url) ?? [], filedAt: ours.get(url) }];
    });
  }

  /** The linked signals and those merged with them, which the issue's close resolves. */
  #covered({ signals }: Linked): Signal[] {
    return this.#core.merges.withMerged(this.#view, current(this.#view, signals));
  }

  /** Those, and the other wordings in which their themes have come back. */
  #watched(linked: Linked): { signal: Signal; resolvedAt: number }[] {
    const covered = new Map(this.#covered(linked).map((signal) => [signal, signal.resolution?.time ?? NO_TIME]));
    const related = [...covered.keys(), ...current(this.#view, linked.heirs)];
    for (const theme of new Set(related.map(({ subject }) => this.#core.themes.of(this.#view, subject)))) {
      const back = theme?.all.filter((signal) => theme.isBack(signal) && (covered.get(signal) ?? NO_TIME) === NO_TIME);
      for (const signal of back ?? []) covered.set(signal, theme?.resolution?.time ?? NO_TIME);
    }
    return Array.from(covered, ([signal, resolvedAt]) => ({ signal, resolvedAt }));
  }

  async #follow(linked: Linked): Promise<void> {
    if (this.#closed.has(linked.url) && !this.#watched(linked).some(({ signal }) => signal.open)) return;
    const closing = await this.#tracker.closing(linked.issue);
    this.#closed.delete(linked.url);
    if (closing && (await this.#resolve(linked, closing))) this.#closed.add(linked.url);
    await this.#reportRegression(linked, closing?.at ?? NO_TIME);
  }

  /** Once for each close and ledger, so that an operator's later reopen sticks. */
  async #resolve(linked: Linked, { at, reason }: Closing): Promise<boolean> {
    const { url } = linked;
    // Dated at the close, so that an entry from between then and now is a regression.
    const stamp = newStamp(at, "github", `Closed${reason && ` as ${reason}`}: ${url}`);
    let isDone = true;
    for (const part of select(this.#view, this.#covered(linked), ({ time }) => time <= at)) {
      const resolvePart = async () => {
        const { entries, failures } = await triage(this.#core, [part], { type: "resolve", stamp });
        if (failures.length > 0) throw new FrictionError(failures.join(" "));
        if (entries > 0) this.#core.log.info(`${url} was closed: resolved ${plural(entries, "entry", "entries")}.`);
      };
      isDone = (await once(this.#core, `close ${url} ${part.ledger}`, at, resolvePart)) && isDone;
    }
    return isDone;
  }

  /** One comment for each close, or resolve, that didn't hold. */
  async #reportRegression(linked: Linked, closedAt: number): Promise<void> {
    const { url, issue, signals, filedAt = Infinity } = linked;
    const back = this.#watched(linked).flatMap(({ signal, resolvedAt }) => {
      // A regression from before the filing is in the issue's own text.
      const fixedAt = closedAt || (resolvedAt > filedAt ? resolvedAt : NO_TIME);
      if (!signal.open || fixedAt === NO_TIME || signal.lastSeen <= fixedAt) return [];
      const count = this.#view.occurrences(signal).filter((entry) => isOpen(entry) && entry.time > fixedAt).length;
      return [{ id: this.#view.shortId(signal), subject: signal.subject, fixedAt, count }];
    });
    if (back.length === 0) return;
    const fixedAt = back.reduce((latest, one) => Math.max(latest, one.fixedAt), NO_TIME);
    const round = Math.floor(fixedAt / SECOND);
    const marker = `<!-- frictiond regression ${round} -->`;
    const count = back.reduce((sum, one) => sum + one.count, 0);
    const ids = back.map(({ id }) => `\`${id}\``);
    const body = [
      `This is back: seen ${plural(count, "time")} since it was ${closedAt ? "closed" : "resolved"} on ${showTime(fixedAt)}.`,
      // Nobody has seen a new wording in a preview, so only its id is published.
      ...back
        .filter(({ subject }) => signals.includes(subject.id))
        .slice(0, MOST_QUOTED)
        .map(({ subject }) => fenced(clip(subject.summary, DETAIL_LIMIT))),
      `In frictiond: ${someOf(ids, MOST_QUOTED)}`,
      marker,
    ];
    await once(this.#core, `regression ${url}`, round, async () => {
      if (!(await this.#tracker.hasComment(issue, marker, fixedAt)))
        await this.#tracker.comment(issue, body.join("\n\n"));
    });
  }
}
