import { backoffMs } from "../../../src/backoff.ts";
import { SECOND } from "../../../src/text/time.ts";
import { Store } from "../store.ts";
import { send } from "./client.ts";

/** The server sends a heartbeat every 10 s, so a longer silence is a dead connection. */
const SILENCE_MS = 25 * SECOND;
const RETRY_MS = { first: SECOND / 2, longest: 10 * SECOND };

/** Counts the times that a lost connection came back. */
export const reconnected = new Store(0);

export interface Follower {
  /** Nothing is replayed, so whatever happened before this was missed. */
  onOpen(): void;
  onLost(): void;
  onSignal(id: string): void;
  /** These changed in a way that is no news, such as by a mute or an issue link. */
  onUpdate(ids: string[]): void;
}

/** Follows the event stream until the returned function is called. */
export function followEvents(follower: Follower): () => void {
  let connection = new AbortController();
  let timer: number | undefined;
  let failures = 0;

  function later(ms: number, run: () => void): void {
    clearTimeout(timer);
    timer = window.setTimeout(run, ms);
  }
  function close(): void {
    clearTimeout(timer);
    connection.abort();
  }
  function retry(): void {
    close();
    follower.onLost();
    later(backoffMs(failures++, RETRY_MS), open);
  }
  async function read(signal: AbortSignal): Promise<void> {
    const { body } = await send("/events", { signal, query: { updates: true } });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    if (failures > 0) reconnected.set(reconnected.value + 1);
    failures = 0;
    follower.onOpen();
    let rest = "";
    for (let part = await reader?.read(); part && !part.done && !signal.aborted; part = await reader?.read()) {
      later(SILENCE_MS, retry);
      const lines = (rest + part.value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines.filter((one) => one.startsWith("data:"))) {
        const data: { id: string } | { ids: string[] } = JSON.parse(line.slice(5));
        if ("ids" in data) follower.onUpdate(data.ids);
        else follower.onSignal(data.id);
      }
    }
  }
  function open(): void {
    close();
    // A browser allows six connections to a server, and background tabs would use them up.
    if (document.hidden) return;
    connection = new AbortController();
    const { signal } = connection;
    const ended = () => signal.aborted || retry();
    later(SILENCE_MS, retry);
    read(signal).then(ended, ended);
  }

  document.addEventListener("visibilitychange", open);
  open();
  return () => {
    document.removeEventListener("visibilitychange", open);
    close();
  };
}
