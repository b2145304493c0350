import type { RequestListener } from "node:http";
import type { Chat } from "../commands/chat.ts";
import type { Notifier } from "../src/alerts/notifier.ts";
import type { Settings } from "../src/config/schema.ts";
import type { Log } from "../src/log.ts";

/** What a platform's folder exports from its `index.ts`. */
export interface PlatformAdapter {
  create(options: PlatformOptions): Platform;
  /** Its part of `friction doctor`. It posts nothing and opens no socket, so it can run beside a server. */
  check(settings: Settings, env: NodeJS.ProcessEnv, channels: string[]): Promise<Finding[]>;
  /** What `friction setup` prints, ending with the note on where the config is. It uses no network. */
  setup(settings: Settings, env: NodeJS.ProcessEnv, configNote: string): string;
}

/** A place where operators type commands and hear alerts. */
export interface Platform {
  notifier: Notifier;
  /** Present if the platform sends its commands to our HTTP server. */
  route?: PlatformRoute;
  /**
   * Makes the first attempt to connect and says, for the start-up banner, where it answers or why it doesn't.
   * It never rejects. A connection that may yet work is retried in the background until `stop`.
   */
  start(): Promise<string>;
  stop(): Promise<void>;
}

/** A POST route that takes no token. The listener gets the body unread, and must check the platform's signature. */
export interface PlatformRoute {
  path: string;
  summary: string;
  listener: RequestListener;
}

export interface PlatformOptions {
  chat: Chat;
  /** The settings in force now; they change while the server runs. */
  settings(): Settings;
  env: NodeJS.ProcessEnv;
  log: Log;
  /** Set when there are replicas. They may all hear one event, and this is true on the one that should answer. */
  isFirst?(id: string): Promise<boolean>;
}

/** One line of `friction doctor`. */
export type Finding = { ok: true; text: string } | { ok: false; text: string; fix: string };

export const passed = (text: string): Finding => ({ ok: true, text });
export const failed = (text: string, fix: string): Finding => ({ ok: false, text, fix });
