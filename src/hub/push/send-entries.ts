import { batches } from "../../batches.ts";
import { messageOf } from "../../errors.ts";
import type { Entry, Key } from "../../ledger/entry.ts";
import type { Log } from "../../log.ts";
import { clip } from "../../text/clip.ts";
import { mask } from "../../text/secrets.ts";
import type { PushedLine } from "../protocol.ts";
import { storedFormFor } from "../pushed-line.ts";
import { idOf, type LocalEntry, type LocalLedgers, type Source } from "./local-ledgers.ts";
import { fitted, outgoingText } from "./outgoing-line.ts";
import type { Remote } from "./remote.ts";

// Both keep a request under the megabyte that proxies allow by default.
const KEYS_ASKED = 40_000;
const BATCH_BYTES = 512 * 1024;
const LINES_READ = 200;
const BATCHES_UNDER_WAY = 3;

export interface Sending {
  machine: string;
  remote: Remote;
  log: Log;
  /** An agent reads the log, so it must quote no entry. */
  isForAgent?: boolean;
  /** Before any is sent, with the entries that the hub lacks. */
  onMissing(entries: LocalEntry[]): Promise<void>;
  /** After each batch, with how many of its entries were new. */
  onBatch(added: number, sent: number, total: number): void;
}

/**
 * Asks which entries the hub lacks and sends those, so that no record of ours can be wrong about what it has. Returns
 * why any ledger could not be read; its entries stay unconfirmed.
 */
export async function sendEntries(local: LocalLedgers, sending: Sending): Promise<string[]> {
  const { remote, onMissing, onBatch } = sending;
  await local.adoptFormerKeys((keys) => remote.missing(keys));
  const asked = [...local.unconfirmed];
  const missing = new Set<Key>();
  for (const batch of batches(asked, KEYS_ASKED)) {
    const keys = batch.map(({ hubKey }) => hubKey);
    for (const key of await remote.missing(keys)) missing.add(key);
  }
  const wanted = asked.filter(({ hubKey }) => missing.has(hubKey));
  await onMissing(wanted);

  const unread = new Map<Source, string>();
  let sent = 0;
  await addAll(remote, batchesOf(linesOf(wanted, sending, unread)), (added, batch) => {
    sent += batch.length;
    onBatch(added, sent, wanted.length);
  });
  for (const entry of asked) if (!unread.has(entry.source)) local.unconfirmed.delete(entry);
  return [...unread.values()];
}

/** Keeps a few batches under way, so that this machine, the hub and its database all work at once. */
export async function addAll(
  remote: Pick<Remote, "add">,
  batches: AsyncIterable<PushedLine[]> | Iterable<PushedLine[]>,
  onAdded: (added: number, batch: PushedLine[]) => void,
): Promise<void> {
  const underWay: Promise<void>[] = [];
  try {
    for await (const batch of batches) {
      if (underWay.length === BATCHES_UNDER_WAY) await underWay.shift();
      const adding = remote.add(batch).then((added) => onAdded(added, batch));
      // Its failure is met when its turn comes.
      adding.catch(() => {});
      underWay.push(adding);
    }
    await Promise.all(underWay);
  } finally {
    await Promise.allSettled(underWay);
  }
}

async function* linesOf(entries: LocalEntry[], { machine, log, isForAgent }: Sending, unread: Map<Source, string>) {
  const storedForm = storedFormFor(machine);
  for (let next = 0; next < entries.length; ) {
    const { source } = entries[next] as LocalEntry;
    const some = new Map<Key, LocalEntry>();
    for (let entry = entries[next]; entry?.source === source && some.size < LINES_READ; entry = entries[++next]) {
      some.set(entry.key, entry);
    }
    if (unread.has(source)) continue;
    const lines = await source.store.read([...some.keys()]).catch((error) => void unread.set(source, messageOf(error)));
    yield (lines ?? []).map((stored) => {
      const whole = { id: idOf(some.get(stored.entry.key) as LocalEntry), text: outgoingText(stored, source.agent) };
      const { line, cut } = fitted(whole, storedForm);
      if (cut.length > 0) log.warn(isForAgent ? UNQUOTED_CUT_NOTE : cutNote(stored.entry, source, cut));
      return line;
    });
  }
}

const UNQUOTED_CUT_NOTE = "An entry would pass 1 MiB on the hub, and was cut to fit. Its line here is whole.";

function cutNote({ summary }: Entry, { location }: Source, fields: string[]): string {
  const quoted = (text: string) => `"${clip(mask(text), 60)}"`;
  return `${quoted(summary)} would pass 1 MiB on the hub. Cut to fit: ${fields.map(quoted).join(", ")}. The line is whole in ${location}.`;
}

async function* batchesOf(groups: AsyncIterable<PushedLine[]>): AsyncGenerator<PushedLine[]> {
  let batch: PushedLine[] = [];
  let bytes = 0;
  for await (const lines of groups) {
    for (const line of lines) {
      const size = line.id.length + Buffer.byteLength(line.text) + 2;
      if (batch.length > 0 && bytes + size > BATCH_BYTES) {
        yield batch;
        [batch, bytes] = [[], 0];
      }
      batch.push(line);
      bytes += size;
    }
  }
  if (batch.length > 0) yield batch;
}
