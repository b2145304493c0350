import { attempt, FrictionError } from "../errors.ts";

/** Our own data (deliveries, tokens, previews): documents that are written whole, and tables of keyed records. */
export interface State {
  /** The same object for as long as the document is unchanged, so treat it as read-only. */
  read<T>(document: StateDocument<T>): Promise<T>;
  /** Durably replaces the value with `change(value)`, with no other writer in between. */
  update<T>(document: StateDocument<T>, change: (value: T) => T): Promise<T>;
  remove(name: string): Promise<void>;
  /** The names that start with `prefix`. */
  list(prefix: string): Promise<string[]>;

  /** A whole table, with all that any process has written so far. Treat the answer as read-only. */
  readRecords<T>(table: StateTable<T>): Promise<Records<T>>;
  /**
   * Durably puts each record, or deletes it where the value is null, at a cost that follows the changes and not the
   * table. The last write to a key wins. A crash part-way keeps the earlier changes and loses the later ones.
   */
  writeRecords<T>(table: StateTable<T>, changes: Iterable<RecordChange<T>>): Promise<void>;
}

export interface StateTable<T> {
  /** Letters, digits and hyphens. */
  name: string;
  version: number;
  hasShape(value: Partial<T>): boolean;
}

/** A key is any text of up to 2,000 bytes. */
export type RecordChange<T> = readonly [key: string, value: T | null];

export interface Records<T> {
  /** In no particular order. */
  records: ReadonlyMap<string, T>;
  /** How many could not be read. The next write through this `State` drops them. */
  damaged: number;
}

export interface StateDocument<T> {
  /** Letters, digits and hyphens. */
  name: string;
  version: number;
  /** Its value until it is first written. */
  empty: T;
  /** A crash may lose or damage it at no real cost, so a write need not wait for the disk. */
  isDisposable?: boolean;
  hasShape(value: unknown): boolean;
}

/** A document that can't be used as it is stored. */
export class DamagedState extends FrictionError {
  override name = "DamagedState";
}

export const encodeDocument = <T>(document: StateDocument<T>, data: T): string =>
  JSON.stringify({ version: document.version, data });

export const encodeRecord = <T>({ version }: StateTable<T>, [key, data]: RecordChange<T>): string =>
  JSON.stringify({ version, key, data });

/** `where` names the file or row for the messages. */
export function decodeDocument<T>(document: StateDocument<T>, text: string, where: string): T {
  const stored = parse(text, document.version, where);
  if (!stored || !document.hasShape(stored.data)) {
    throw new DamagedState(`${where} is damaged. Restore it from a backup, or delete it to start afresh.`);
  }
  return stored.data as T;
}

/** Undefined if the record is damaged. */
export function decodeRecord<T>(table: StateTable<T>, text: string, where: string): RecordChange<T> | undefined {
  const { key, data } = parse(text, table.version, where) ?? {};
  const isWhole = typeof key === "string" && data !== undefined && (data === null || table.hasShape(data as T));
  return isWhole ? [key, data as T | null] : undefined;
}

function parse(text: string, version: number, where: string): { key?: unknown; data?: unknown } | undefined {
  const stored = attempt((): { version?: unknown; data?: unknown } | null => JSON.parse(text));
  if (typeof stored?.version === "number" && stored.version > version) {
    throw new FrictionError(
      `${where} has format ${stored.version}, and this frictiond knows only ${version}. Upgrade frictiond.`,
    );
  }
  return stored?.version === version ? stored : undefined;
}
