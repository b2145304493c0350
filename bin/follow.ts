import { existsSync, statSync } from "node:fs";
import { renderTerminal, styleOf } from "../adapters/terminal/render.ts";
import { addLedgers, removeLedgers, shortPath } from "../src/config/edit-ledgers.ts";
import { readConfig } from "../src/config/live.ts";
import { expandPath, type Paths } from "../src/config/paths.ts";
import type { Settings } from "../src/config/schema.ts";
import { FrictionError } from "../src/errors.ts";
import { realPath } from "../src/files/repository.ts";
import { serialise } from "../src/ledger/compose.ts";
import { discoverLedgers, type LedgerFile } from "../src/ledger/discover.ts";
import { code, heading, note, reply, text, warning } from "../src/reply.ts";
import { type Counts, countLog } from "../src/sources/count.ts";
import { allLogsUnder, isWithin } from "../src/sources/logs.ts";
import { openStore } from "../src/sources/open-store.ts";
import { NO_ENTRIES } from "../src/sources/source.ts";
import { number, plural } from "../src/text/words.ts";
import { EXIT, type Invocation } from "./invocation.ts";
import { plainLog } from "./plain-log.ts";

export interface FollowFlags {
  dryRun?: boolean;
  json?: boolean;
}

interface Counted extends Counts {
  path: string;
  format: string;
  agent: string;
}

/** Logs are taken in at once, so that the very next edit counts as a change. More would keep the user waiting. */
const MOST_TAKEN_IN = 2000;

/** `friction follow`. */
export async function follow(
  { env, paths }: Invocation,
  given: string[],
  { dryRun, json }: FollowFlags,
): Promise<number> {
  const settings = await settingsSoFar(paths);
  const targets = absolute(given, paths);
  const missing = targets.find((path) => !existsSync(path));
  if (missing) throw new FrictionError(`There is no file or folder at ${missing}.`);

  const found = filesOf(targets, paths, settings);
  // Later looks try only a repository's usual places, so a log that is kept deeper gets a line of its own.
  const isFound = new Set(found.map(({ location }) => location));
  const everywhere = targets.filter((path) => statSync(path).isDirectory()).flatMap(allLogsUnder);
  const deep = filesOf(
    everywhere.filter(({ location }) => !isFound.has(location)).map(({ path }) => path),
    paths,
    settings,
  );
  const [usual, deeper] = [await countAll(found, paths), await countAll(deep, paths)];
  const logs = [...usual, ...deeper.filter(hasEntries)].sort((a, b) => a.path.localeCompare(b.path));
  const unreadable = usual.find((one) => targets.includes(one.path) && !hasEntries(one) && one.problems.length > 0);
  if (unreadable)
    throw new FrictionError(`${unreadable.path} is no friction log that we can read: ${unreadable.problems[0]}`);

  const isFollowed = new Set(discoverLedgers(paths, settings).map(({ location }) => realPath(location)));
  const listed = settings.ledgers?.map(({ path }) => realPath(path)) ?? [];
  const deepLogs = deep.filter((_, index) => hasEntries(deeper[index] as Counted));
  const wanted = [...targets, ...deepLogs.map(({ pattern }) => pattern)];
  const added = wanted.filter((path) => !isFollowed.has(realPath(path)) && !listed.includes(realPath(path)));
  if (!dryRun && added.length > 0) await addLedgers(paths, added);
  if (!dryRun && logs.reduce((sum, { open, resolved }) => sum + open + resolved, 0) <= MOST_TAKEN_IN)
    for (const file of [...found, ...deepLogs]) if (file.log) await readWhole(file, paths);

  if (json) process.stdout.write(`${serialise({ logs, added, dry_run: Boolean(dryRun), config: paths.config })}\n`);
  else
    process.stdout.write(
      `${renderTerminal(followReply(logs, added, paths, dryRun), { ...styleOf(process.stdout, env), describe: () => undefined })}\n`,
    );
  return EXIT.done;
}

/** `friction unfollow`. The records of a log stay, so that following it again brings back what was resolved. */
export async function unfollow({ paths }: Invocation, given: string[], { json }: FollowFlags): Promise<number> {
  const listed = (await readConfig(paths)).ledgers?.map(({ path }) => path) ?? [];
  const removed = absolute(given, paths).flatMap((target) => {
    const inside = listed.filter((path) => isWithin(path, target) || isWithin(realPath(path), realPath(target)));
    if (inside.length > 0) return inside;
    const around = listed.find((path) => isWithin(realPath(target), realPath(path)));
    throw new FrictionError(
      around
        ? `${target} is followed as a part of ${around}. Unfollow that, and follow the parts that you want.`
        : `${target} is not under ledgers in ${paths.config}.`,
    );
  });
  await removeLedgers(paths, removed);
  const names = removed.map((path) => shortPath(path, paths.home)).join(", ");
  process.stdout.write(`${json ? serialise({ removed }) : `No longer following ${names}.`}\n`);
  return EXIT.done;
}

const absolute = (given: string[], { home }: Paths) => [
  ...new Set((given.length > 0 ? given : ["."]).map((path) => expandPath(path, home, "."))),
];

/** A config file that was named must exist for every other command, but this one makes it. */
const settingsSoFar = (paths: Paths) => readConfig({ ...paths, isConfigNamed: false });

/** What these paths would add, under the names that the config may have given them already. */
function filesOf(targets: string[], paths: Paths, settings: Settings): LedgerFile[] {
  const ledgers = targets.map((path) => settings.ledgers?.find((listed) => listed.path === path) ?? { path });
  return discoverLedgers(paths, { ...settings, ledgers }).filter(
    ({ role, location }) => role === "other" || targets.includes(location),
  );
}

const hasEntries = ({ open, resolved }: Counted) => open + resolved > 0;

async function countAll(files: LedgerFile[], paths: Paths): Promise<Counted[]> {
  const counted: Counted[] = [];
  for (const file of files) {
    const counts = await (file.log ? countLog(file.log) : readWhole(file, paths));
    counted.push({ path: file.location, format: file.log?.source.format ?? "ledger", agent: file.name, ...counts });
  }
  return counted;
}

async function readWhole(file: LedgerFile, paths: Paths): Promise<Counts> {
  const store = openStore(file, { state: paths.state, clock: Date.now, log: plainLog() });
  const counts = { open: 0, resolved: 0 };
  await store.follow(({ put }) => {
    for (const { stamp } of put) counts[stamp ? "resolved" : "open"]++;
  });
  const { error, skipped } = store.health();
  await store.close();
  const problems = error ? [error] : skipped.map(({ line, cause }) => `${file.location}:${line} was skipped: ${cause}`);
  return { ...counts, problems };
}

function followReply(logs: Counted[], added: string[], { home, config }: Paths, dryRun = false) {
  const counts = (open: number, resolved: number) => `${number(open)} open, ${number(resolved)} resolved`;
  const total = (name: "open" | "resolved") => logs.reduce((sum, log) => sum + log[name], 0);
  const width = Math.min(60, Math.max(...logs.map(({ path }) => shortPath(path, home).length)));
  const lines = logs.map((log) => {
    const why = hasEntries(log) || log.problems.length > 0 || log.format !== "markdown" ? "" : ` (${NO_ENTRIES})`;
    return `${shortPath(log.path, home).padEnd(width)}  ${log.format.padEnd(9)}  ${counts(log.open, log.resolved)}${why}`;
  });
  const what = `${added.map((path) => shortPath(path, home)).join(", ")} to ledgers in ${shortPath(config, home)}`;
  return reply("done", [
    logs.length > 0
      ? heading(`${plural(logs.length, "log")}: ${counts(total("open"), total("resolved"))}`)
      : text(
          "No friction log was found: no PAPERCUTS.md, FRICTION.md, FRICTION_LOG.md, .papercuts.jsonl or .agents/friction-log.",
        ),
    logs.length > 0 && code(lines.join("\n")),
    ...logs.flatMap(({ problems }) => problems.map(warning)),
    text(added.length === 0 ? "That is followed already." : dryRun ? `Would add ${what}.` : `Added ${what}.`),
    !dryRun && note(total("open") > 0 ? "See the worst: friction" : "A log that appears there later is picked up."),
  ]);
}
