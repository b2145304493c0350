import type pg from "pg";
import { SECOND } from "../../src/text/time.ts";
import { type Address, CHANNEL, connect, hangUp, QUICK, queryOn } from "./connection.ts";

/** Calls `look` when another process writes, and every second in case one was missed. Returns the function that stops it. */
export function wakeOnChange(address: Address, look: () => void): () => void {
  let listener: pg.Client | undefined;
  let isChecking = false;
  let isStopped = false;

  function onNotified({ payload }: pg.Notification): void {
    if (payload !== address.origin) look();
  }

  function drop(): void {
    if (listener) hangUp(listener);
    listener = undefined;
  }

  // LISTEN is repeated every second, because that reveals a connection that died without an error.
  async function listen(): Promise<void> {
    isChecking = true;
    try {
      listener ??= (await connect(address, () => {})).on("notification", onNotified);
      if (isStopped) drop();
      else await queryOn(listener, address)(`LISTEN ${CHANNEL}`, undefined, QUICK);
    } catch {
      // `look` fails too, and reports the cause.
      drop();
    }
    isChecking = false;
  }

  void listen();
  const timer = setInterval(() => {
    if (!isChecking) void listen();
    look();
  }, SECOND);
  return () => {
    isStopped = true;
    clearInterval(timer);
    drop();
  };
}
