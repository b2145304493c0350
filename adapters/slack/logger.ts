import { type Logger, LogLevel } from "@slack/bolt";
import { messageOf } from "../../src/errors.ts";
import { type Log, logTo } from "../../src/log.ts";
import { clip } from "../../src/text/clip.ts";
import { inertLine } from "../../src/text/inert.ts";
import { type Credentials, withoutCredentials } from "./credentials.ts";

/** Marks each line as Slack's and keeps credentials out of it. */
export function slackLog(log: Log, credentials: Credentials): Log {
  return logTo((level, message) =>
    log[level](`Slack: ${clip(inertLine(withoutCredentials(message, credentials)), 1000)}`),
  );
}

/** Failures that also reach our own code, which reports them with their fix. */
const REPORTED_BY_US = /^(http request failed|Failed to retrieve a new WSS URL|WebSocket error|Failed to send a )/;

/** The SDKs' logger, which would otherwise print to stdout. */
export function boltLogger(log: Log): Logger {
  let last = "";
  const at =
    (level: keyof Log) =>
    (...parts: unknown[]) => {
      const message = parts.map(messageOf).join(" ");
      // Anyone who can reach the HTTP endpoint can cause the same warning without end.
      if (message === last || REPORTED_BY_US.test(message)) return;
      last = message;
      log[level](
        message.includes("signature mismatch") ? `${message}. If Slack sent it, check SLACK_SIGNING_SECRET.` : message,
      );
    };
  const ignore = () => {};
  return {
    debug: ignore,
    info: at("info"),
    warn: at("warn"),
    error: at("error"),
    getLevel: () => LogLevel.INFO,
    setLevel: ignore,
    setName: ignore,
  };
}
