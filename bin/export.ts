import { pipeline } from "node:stream/promises";
import { localCaller } from "../adapters/terminal/caller.ts";
import { problemsFor } from "../commands/callers.ts";
import { type Asker, parseFilter } from "../commands/filters.ts";
import { UsageError } from "../commands/grammar.ts";
import { type EntryItem, entryItem } from "../src/backlog/entry-item.ts";
import type { Filter } from "../src/backlog/filter.ts";
import { View } from "../src/backlog/view.ts";
import { codeOf, fileError } from "../src/errors.ts";
import { csvRecord } from "../src/insight/csv.ts";
import { exportEntries, exportLine, exportSessions, followArchive } from "../src/insight/export.ts";
import { escapeLineBreaks } from "../src/ledger/compose.ts";
import { PLACE_ROWS } from "../src/ledger/place.ts";
import type { Log } from "../src/log.ts";
import { plural } from "../src/text/words.ts";
import { EXIT, type Invocation, sentence } from "./invocation.ts";
import { openCore } from "./open-core.ts";
import { plainLog } from "./plain-log.ts";

export interface ExportFlags {
  format: "jsonl" | "csv";
  bySession?: boolean;
}

const FIRST_COLUMNS: (keyof EntryItem)[] = [
  "ts",
  "id",
  "kind",
  "severity",
  "source",
  "agent",
  "summary",
  "detail",
  "tool",
  "suggest",
  "resolution_owner",
  "workspace",
  "harness",
  "session_id",
  "resolved_at",
  "resolved_by",
  "resolved_reason",
  "issue_url",
  "entry_id",
];

// Scripts count columns, so a new field goes at the end.
const COLUMNS = [...new Set([...FIRST_COLUMNS, ...PLACE_ROWS.map(({ key }) => key)])];

const jsonLine = (json: string) => `${escapeLineBreaks(json)}\n`;

async function* entryChunks(view: View, filter: Filter, isCsv: boolean): AsyncGenerator<string> {
  if (isCsv) yield csvRecord(COLUMNS);
  for await (const batch of exportEntries(view, filter)) {
    const lines = batch.map((read) => {
      if (!isCsv) return jsonLine(exportLine(read));
      const item = entryItem(view.backlog, read.entry, read.occurrence, Infinity);
      return csvRecord(COLUMNS.map((column) => String(item[column])));
    });
    yield lines.join("");
  }
}

async function* sessionChunks(view: View, filter: Filter, isCsv: boolean, log: Log): AsyncGenerator<string> {
  if (isCsv) yield csvRecord(["session_id", "vent_count", "vent_messages"]);
  const onLeftOut = (count: number) => log.warn(`Left out ${plural(count, "entry", "entries")} with no session_id.`);
  for await (const session of exportSessions(view, filter, onLeftOut)) {
    const { session_id, vent_count, vent_messages } = session;
    yield isCsv
      ? csvRecord([session_id, vent_count, JSON.stringify(vent_messages)])
      : jsonLine(JSON.stringify(session));
  }
}

async function filterOf(words: string[], asker: Asker, log: Log): Promise<Filter> {
  const { filter, sort, page } = await parseFilter(sentence(words), asker);
  if (sort || page > 1) throw new UsageError("export prints every match, oldest first, so it takes no sort: or page:.");
  if (asker.zone) log.info(`Dates are in ${asker.zone}.`);
  return filter;
}

/** `friction export`. It fails if a ledger could not be read, since the output would pass for complete. */
export async function exportCommand(invocation: Invocation, words: string[], flags: ExportFlags): Promise<number> {
  const log = plainLog();
  const caller = localCaller(invocation.env);
  const core = await openCore(invocation, log);
  const filter = await filterOf(words, { core, caller, now: core.clock() }, log).catch(async (error) => {
    await core.close();
    throw error;
  });
  const archive = await followArchive(core, filter);
  try {
    const chunks = flags.bySession ? sessionChunks : entryChunks;
    await pipeline(chunks(new View(core.backlog, caller.scope), filter, flags.format === "csv", log), process.stdout, {
      end: false,
    });
    for (const { location, role, store } of core.backlog.ledgers) {
      if (caller.agent !== undefined && role === "other") continue;
      const { skippedCount } = store.health();
      if (skippedCount > 0) log.warn(`Left out ${plural(skippedCount, "line")} of ${location} that held no entry.`);
    }
    const problems = problemsFor(caller, core);
    for (const problem of problems) log.error(problem);
    return problems.length > 0 ? EXIT.failed : EXIT.done;
  } catch (error) {
    if (codeOf(error) === "EPIPE") return EXIT.done;
    throw fileError("write", "the export", error);
  } finally {
    await Promise.all([core.close(), archive?.store.close()]);
  }
}
