import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { HarnessName } from "../../adapters/hooks/harness.ts";
import { PLACES } from "../../adapters/hooks/places.ts";
import { type Launcher, launcherScript, shellLine } from "../../adapters/hooks/setup/launcher.ts";
import { type Part, partsFor } from "../../adapters/hooks/setup/plan.ts";
import manifest from "../../package.json" with { type: "json" };
import { FrictionError, fileError, messageOf } from "../../src/errors.ts";
import { replaceFile } from "../../src/files/replace-file.ts";
import { EXIT, type Invocation } from "../invocation.ts";

export interface HarnessFlags {
  write?: boolean;
  remove?: boolean;
  agent?: string;
}

interface Change {
  old: string;
  text: string;
  mode?: number;
}

export async function setUpHarness(invocation: Invocation, harness: HarnessName, flags: HarnessFlags): Promise<number> {
  const { env, paths } = invocation;
  const places = PLACES[harness](paths.home, env);
  const script = realpathSync(process.argv[1] as string);
  const starter = starterOf(join(places.folder, "frictiond", "friction"), script, env.PATH);
  const launcher = { ...commandOf(script, starter.path), env: variablesOf(invocation, flags.agent?.trim()) };
  const usesStarter = flags.remove || launcher.command === starter.path;
  const parts = [...(usesStarter ? [starter] : []), ...partsFor(harness, places, launcher, dirname(script))];

  const sections = flags.remove
    ? await remove(parts, harness)
    : [
        flags.write ? await write(parts) : preview(parts),
        `Add this to the project's ${places.instructions}:\n\n${instructions(launcher)}`,
        NOTES[harness],
        launcher.command === "npx" &&
          `npx is slow to start. Run "npm install -g ${manifest.name}", then this command again.`,
        flags.write
          ? 'It applies from the next session. "friction scan" finds the friction of past ones.'
          : "Nothing was changed. With --write, the files above are updated.",
      ];
  process.stdout.write(`${sections.filter(Boolean).join("\n\n")}\n`);
  return EXIT.done;
}

/** A harness may have a shorter PATH than ours, so the script remembers where ours has Node. */
function starterOf(path: string, script: string, PATH = ""): Part {
  const nodeFolders = PATH.split(delimiter).filter((folder) => isAbsolute(folder) && existsSync(join(folder, "node")));
  const text = launcherScript(process.execPath, script, [...new Set(nodeFolders)]);
  return { path, mode: 0o755, add: () => text, remove: () => "" };
}

function commandOf(script: string, starter: string): Omit<Launcher, "env"> {
  // The folder that npx runs from is a cache, which may be emptied.
  if (/[\\/]_npx[\\/]/.test(script))
    return { command: "npx", args: ["--yes", "--prefer-offline", `${manifest.name}@${manifest.version}`] };
  return process.platform === "win32" ? { command: process.execPath, args: [script] } : { command: starter, args: [] };
}

/** A harness may start an MCP server with few variables, and it would then record where nobody looks. */
function variablesOf({ env, paths }: Invocation, agent: string | undefined): Launcher["env"] {
  const folders = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"].filter((name) => env[name]);
  return {
    ...(agent && { FRICTION_AGENT: agent }),
    ...(paths.isConfigNamed && { FRICTION_CONFIG: paths.config }),
    ...(env.FRICTION_LOG && { FRICTION_LOG: paths.ledger }),
    ...(env.FRICTION_VENT_LOG && { FRICTION_VENT_LOG: paths.vents }),
    ...Object.fromEntries(folders.map((name) => [name, env[name]])),
  };
}

const readText = (path: string) =>
  existsSync(path) ? new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)) : "";

/** Every file is read and edited before any is written. */
function changesOf(parts: Part[], edit: "add" | "remove", read = readText): [string, Change][] {
  const changes = new Map<string, Change>();
  for (const part of parts) {
    try {
      const old = changes.get(part.path)?.old ?? read(part.path);
      changes.set(part.path, { old, text: part[edit](changes.get(part.path)?.text ?? old), mode: part.mode });
    } catch (error) {
      const otherwise = edit === "add" ? "leave out --write and add the settings" : "take our settings out";
      const advice = `Nothing was changed. Mend it, or ${otherwise} by hand.`;
      throw new FrictionError(`Can't update ${part.path}: ${messageOf(error)}. ${advice}`);
    }
  }
  return [...changes];
}

const preview = (parts: Part[]) =>
  changesOf(parts, "add", () => "")
    .map(([path, { text }]) => `In ${path}:\n\n${text.trimEnd()}`)
    .join("\n\n");

async function write(parts: Part[]): Promise<string> {
  const changes = changesOf(parts, "add");
  for (const [path, change] of changes) await save(path, change);
  return changes.map(([path, { old, text }]) => `${text === old ? "Unchanged" : "Wrote"} ${path}`).join("\n");
}

async function remove(parts: Part[], harness: HarnessName): Promise<string[]> {
  const changes = changesOf(parts, "remove").filter(
    ([path, { old, text }]) => text !== old || (old && path.endsWith(".md")),
  );
  if (changes.length === 0) return [`Nothing of ours is in the settings of ${harness}.`];
  for (const [path, change] of changes.toReversed()) await save(path, change);
  const lines = changes.map(([path, { old, text }]) =>
    text === old
      ? `Kept ${path}, which differs from ours`
      : `${text === "" ? "Deleted" : "Took our part out of"} ${path}`,
  );
  const trust = "Codex trusts a hook by its place in the file, so check /hooks if you have others.";
  return [lines.join("\n"), harness === "codex" ? trust : ""];
}

/** A link, as from a dotfiles folder, stays a link, and the file keeps its mode. */
async function save(path: string, { old, text, mode }: Change): Promise<void> {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    const wanted = mode ?? (stats && stats.mode & 0o777);
    if (text === old && wanted === (stats && stats.mode & 0o777)) return;
    if (text === "" && !lstatSync(path).isSymbolicLink()) return deleteWithFolders(path);
    mkdirSync(dirname(path), { recursive: true });
    await replaceFile(stats ? realpathSync(path) : path, text || (path.endsWith(".json") ? "{}\n" : ""), wanted);
  } catch (error) {
    throw fileError("write", path, error);
  }
}

function deleteWithFolders(path: string): void {
  rmSync(path);
  try {
    for (let folder = dirname(path); OUR_FOLDERS.test(folder); folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // It holds something else.
  }
}

const OUR_FOLDERS = /[\\/](frictiond|recording-friction|skills|agents|plugins|\.agents)$/;

const instructions = (launcher: Launcher) => `## Friction
When a tool, an error or a wrong turn of your own costs you time, call record_friction at once, then carry on.
When you are stuck, call vent. Without those tools, run: ${shellLine(launcher, "vent")} "what blocks you"
OPEN FRICTION is your own backlog. Call resolve_friction only for what is really fixed.`;

const GRANT = "lets the agent use our MCP tools without asking, and no other tool.";

const NOTES: Record<HarnessName, string> = {
  "claude-code": `The rule "mcp__friction" ${GRANT}

Where "friction serve" runs, the hooks can go over HTTP and start no process. Put the token from
"friction token create <agent>" in FRICTION_AGENT_TOKEN, and use this for every event but SessionStart:

{ "type": "http", "url": "http://127.0.0.1:7380/hooks/claude-code",
  "headers": { "Authorization": "Bearer $FRICTION_AGENT_TOKEN" }, "allowedEnvVars": ["FRICTION_AGENT_TOKEN"] }`,
  codex: 'Codex skips new or changed hooks until you trust them with /hooks. "friction doctor" says whether it does.',
  gemini: `"trust" ${GRANT}`,
  opencode: "",
};
