import type { AgentContext } from "../../commands/agent/context.ts";
import { agentFrom } from "../../src/capture/agent.ts";
import { pathsFrom } from "../../src/config/paths.ts";
import { Core } from "../../src/core.ts";
import type { Log } from "../../src/log.ts";
import { inert } from "../../src/text/inert.ts";
import { mask } from "../../src/text/secrets.ts";

export interface FrictionOptions {
  /** By default `FRICTION_AGENT`, else the name of the repository that `cwd` is in. */
  agent?: string;
  /** The workspace is this folder's git root. By default, the working directory. */
  cwd?: string;
  /** The config file, as with `--config`. */
  config?: string;
  /** Where the ledgers' paths and the agent's name come from. By default `process.env`. */
  env?: Record<string, string | undefined>;
  /** Hears of faults that are not thrown. By default they go to standard error. */
  log?: Log;
}

const complain = (message: string) => console.error(`frictiond: ${inert(mask(message))}`);

export const logOf = ({ log }: FrictionOptions): Log => log ?? { info() {}, warn: complain, error: complain };

/** A `harness` runs us inside its agent, where nobody would see a bad config rejected. */
export async function openContext(options: FrictionOptions, harness?: string): Promise<AgentContext> {
  const { env = process.env, cwd = process.cwd() } = options;
  const found = agentFrom({ ...env, FRICTION_AGENT: options.agent?.trim() || env.FRICTION_AGENT }, cwd);
  const agent = { ...found, harness: harness ?? found.harness };
  const paths = pathsFrom(env, options.config);
  return { core: await Core.open({ paths, log: logOf(options), survivesBadConfig: harness !== undefined }), agent };
}
