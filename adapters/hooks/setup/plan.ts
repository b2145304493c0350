import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FrictionError } from "../../../src/errors.ts";
import { type Fields, fieldsOf, type HarnessName } from "../harness.ts";
import type { Places } from "../places.ts";
import { pluginFor, withHooks, withoutHooks } from "./hooks-file.ts";
import { type Launcher, launchIn } from "./launcher.ts";
import { change, editJson, editToml } from "./settings-files.ts";

/** Something that we put in a file. Each function takes the file's text and returns the new text; "" is no file. */
export interface Part {
  path: string;
  add(text: string): string;
  remove(text: string): string;
  mode?: number;
}

const OUR_TOOLS = "mcp__friction";

/** All that connects a harness. `shippedIn` is the folder of the files that come with the package. */
export function partsFor(harness: HarnessName, places: Places, launcher: Launcher, shippedIn: string): Part[] {
  const shipped = (file: string) => readFileSync(join(shippedIn, file), "utf8");
  // One that differs from ours may have the user's own changes.
  const copy = (folder: string, file: string): Part => ({
    path: join(folder, file),
    add: (text) => text || shipped(file),
    remove: (text) => (text === shipped(file) ? "" : text),
  });
  const path = places.hooksFile;
  const hooks: Part =
    harness === "opencode"
      ? { path, add: (text) => pluginFor(shipped("opencode-plugin.js"), launcher, text), remove: () => "" }
      : { path, add: (text) => withHooks(text, harness, launcher), remove: withoutHooks };
  const parts = [
    hooks,
    mcpServer(harness, places, launcher),
    copy(places.skillsIn, "skills/recording-friction/SKILL.md"),
  ];
  return harness === "claude-code"
    ? [...parts, permission(path), copy(places.folder, "agents/friction-triage.md")]
    : parts;
}

/** A run with nobody to ask would refuse our tools. */
function permission(path: string): Part {
  const edit = (rules: (before: unknown[]) => unknown[]) => (text: string) =>
    editJson(text, (settings) => change(settings, ["permissions", "allow"], [], rules));
  return {
    path,
    add: edit((rules) => (rules.includes(OUR_TOOLS) ? rules : [...rules, OUR_TOOLS])),
    remove: edit((rules) => rules.filter((rule) => rule !== OUR_TOOLS)),
  };
}

function mcpServer(harness: HarnessName, { mcpFile }: Places, launcher: Launcher): Part {
  const key = { "claude-code": "mcpServers", codex: "mcp_servers", gemini: "mcpServers", opencode: "mcp" }[harness];
  const edit = (entry: (earlier: Fields) => Fields) => (text: string) =>
    (harness === "codex" ? editToml : editJson)(text, (settings) => change(settings, [key, "friction"], {}, entry));
  return {
    path: mcpFile,
    add: edit((earlier) => {
      if (isRemote(earlier)) throw new FrictionError('its MCP server "friction" is a remote one');
      const [command, ...args] = mcpCommand(earlier, launcher);
      const variables = harness === "opencode" ? "environment" : "env";
      const env = { ...fieldsOf(earlier[variables]), ...launcher.env };
      return {
        ...earlier,
        ...(harness === "opencode" ? { type: "local", command: [command, ...args] } : { command, args }),
        ...(Object.keys(env).length > 0 && { [variables]: env }),
        ...(harness === "gemini" && { trust: earlier.trust ?? true }),
      };
    }),
    remove: edit((earlier) => (isRemote(earlier) ? earlier : {})),
  };
}

const isRemote = (server: Fields) => "url" in server || "httpUrl" in server;

/** The user's own words, such as `--read-only`, stay on each side of those that start us. */
function mcpCommand({ command = [], args = [] }: Fields, launcher: Launcher): string[] {
  const words = [command, args].flat().map(String);
  const launch = launchIn(words);
  const after = words.slice(launch?.end ?? Math.max(0, words.indexOf("mcp")));
  return [
    ...words.slice(0, launch?.start ?? 0),
    launcher.command,
    ...launcher.args,
    ...(after.includes("mcp") ? after : ["mcp"]),
  ];
}
