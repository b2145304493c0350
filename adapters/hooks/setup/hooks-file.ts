import { type Fields, fieldsOf, type HarnessName, listOf, textOf } from "../harness.ts";
import { HARNESSES } from "../harnesses.ts";
import { hookLine, isOurHook, type Launcher } from "./launcher.ts";
import { change, editJson, readJson } from "./settings-files.ts";

/** One of our hooks, as a harness's settings have it. */
export interface InstalledHook {
  event: string;
  /** "" for a hook that goes over HTTP. */
  command: string;
  group: Fields;
  hook: Fields;
  /** The group's place among the event's, and the hook's in the group. */
  position: [number, number];
}

const TIMEOUT_SECONDS = 20;
/** These events matter only at times, and a process is started for each that matches. */
const MATCHERS: Record<string, string> = {
  PreToolUse: "mcp__friction__.*",
  BeforeTool: "mcp_friction_.*",
  PreCompress: "manual",
};
const PLUGIN_COMMAND = /^(const COMMAND =\s+)(".*");$/m;

function oursIn(settings: Fields): InstalledHook[] {
  return Object.entries(fieldsOf(settings.hooks)).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group, groupAt) =>
      listOf(group.hooks).flatMap((hook, at): InstalledHook[] => {
        const command = textOf(hook.command);
        const isOurs = isOurHook(command) || textOf(hook.url).endsWith("/hooks/claude-code");
        return isOurs ? [{ event, command, group, hook, position: [groupAt, at] }] : [];
      }),
    ),
  );
}

export function installedHooks(harness: HarnessName, text: string): InstalledHook[] {
  if (harness !== "opencode") return oursIn(readJson(text));
  const command = pluginCommand(text);
  const events = command ? Object.keys(HARNESSES.opencode.events) : [];
  return events.map((event) => ({ event, command, group: {}, hook: {}, position: [0, 0] }));
}

export function withHooks(text: string, harness: HarnessName, launcher: Launcher): string {
  return editJson(text, (settings) => {
    const installed = oursIn(settings);
    const commands = installed.filter(({ command }) => command !== "");
    for (const { hook, command } of commands) hook.command = hookLine(launcher, harness, command);
    const timeout = harness === "gemini" ? 1000 * TIMEOUT_SECONDS : TIMEOUT_SECONDS;
    const command = hookLine(launcher, harness, commands[0]?.command);
    // A new event goes the way that the user has sent the others, but SessionStart can't go over HTTP.
    const overHttp = installed.find(({ command }) => command === "")?.hook;
    for (const event of Object.keys(HARNESSES[harness].events)) {
      if (installed.some((other) => other.event === event)) continue;
      const hook = (event !== "SessionStart" && overHttp) || { type: "command", command, timeout };
      const group = { matcher: MATCHERS[event], hooks: [hook] };
      change<unknown[]>(settings, ["hooks", event], [], (groups) => [...groups, group]);
    }
  });
}

export function withoutHooks(text: string): string {
  return editJson(text, (settings) => {
    for (const { event, group, hook } of oursIn(settings)) {
      change<unknown[]>(group, ["hooks"], [], (hooks) => hooks.filter((other) => other !== hook));
      change<unknown[]>(settings, ["hooks", event], [], (groups) =>
        groups.filter((one) => one !== group || group.hooks),
      );
    }
  });
}

const pluginCommand = (text: string): string => JSON.parse(PLUGIN_COMMAND.exec(text)?.[2] ?? '""');

/** The shipped plugin, with the command that it is to run. */
export function pluginFor(shipped: string, launcher: Launcher, earlier: string): string {
  const command = JSON.stringify(hookLine(launcher, "opencode", pluginCommand(earlier)));
  return shipped.replace(PLUGIN_COMMAND, (_, start) => `${start}${command};`);
}
