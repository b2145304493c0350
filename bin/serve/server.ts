import type { Platforms } from "../../adapters/platforms.ts";
import type { Screen } from "../../adapters/terminal/screen.ts";
import type { Dispatcher } from "../../commands/dispatch.ts";
import type { Core } from "../../src/core.ts";

/** What the parts of a running server share. */
export interface Server {
  core: Core;
  chat: Dispatcher;
  env: NodeJS.ProcessEnv;
  platforms: Platforms;
  /** Present when alerts are printed here: in the terminal chat, or when no platform is set. */
  screen: Screen | undefined;
  /** Stops the server, which exits with this error. */
  fail(error: Error): void;
}

/** Starts one part of the server. If it throws, the parts before it are stopped and the server does not start. */
export type Part = (server: Server) => Promise<{ banner: string[]; stop(): Promise<void> }>;
