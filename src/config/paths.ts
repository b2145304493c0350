import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

export interface Paths {
  home: string;
  config: string;
  /** Whether the config file was asked for by name, and so must exist. */
  isConfigNamed: boolean;
  /** The ledger that we record to. */
  ledger: string;
  /** The default ledger is ours alone, and the only file that we ever archive from. */
  isDefaultLedger: boolean;
  vents: string;
  state: string;
  /** Where protoAgent keeps its ledgers; the first is a glob. */
  protoAgent: string[];
}

/** Under `ledgers`, this stands for all of `Paths.protoAgent`. */
export const USUAL_PLACES = "~/.protoagent";

/** Never the working directory unless asked: hooks run inside strangers' repositories. */
export function pathsFrom(env: Record<string, string | undefined>, configFlag?: string): Paths {
  const home = env.HOME || env.USERPROFILE || homedir();
  const named = (path: string | undefined) => (path ? expandPath(path, home, ".") : undefined);
  // The XDG specification has a relative path ignored.
  const xdg = (path: string | undefined, fallback: string) => (path && isAbsolute(path) ? path : join(home, fallback));
  const data = xdg(env.XDG_DATA_HOME, ".local/share");
  const config = named(configFlag || env.FRICTION_CONFIG);
  const protoAgentHome = named(env.PROTOAGENT_HOME);
  return {
    home,
    config: config ?? join(xdg(env.XDG_CONFIG_HOME, ".config"), "friction/config.yaml"),
    isConfigNamed: config !== undefined,
    ledger: named(env.FRICTION_LOG) ?? join(data, "friction/friction.jsonl"),
    isDefaultLedger: !env.FRICTION_LOG,
    vents: named(env.FRICTION_VENT_LOG) ?? join(data, "gptme/friction-ledger.jsonl"),
    state: join(xdg(env.XDG_STATE_HOME, ".local/state"), "friction"),
    protoAgent: [
      join(home, ".protoagent/*"),
      ...(protoAgentHome ? [protoAgentHome] : []),
      join(home, ".protoagent"),
    ].map((folder) => join(folder, "friction/friction.jsonl")),
  };
}

/** An absolute path, with `~` expanded and a relative one taken from `base`. */
export function expandPath(path: string, home: string, base: string): string {
  return /^~(?:$|[\\/])/.test(path) ? join(home, path.slice(1)) : resolve(base, path);
}
