import { FrictionError } from "../errors.ts";
import { serialise } from "./compose.ts";
import { type Entry, type Key, LINE_LIMIT } from "./entry.ts";
import { membersEnd, withoutMembers } from "./json-bytes.ts";
import { parseLine } from "./parse.ts";
import type { Amendment, Edit } from "./store.ts";

const STAMP_FIELDS = ["resolved_at", "resolved_reason", "resolved_by"];
const STAMP_MARK = Buffer.from('"resolved_');

/** Takes an entry's bytes, from brace to brace, and returns them changed, or `undefined` if there is nothing to do. */
export type Amender = (line: Buffer) => Buffer | undefined;

/** Adds or removes whole members and leaves every other byte alone, so a reopen exactly undoes a resolve. */
export function amenderFor(amendment: Amendment): Amender {
  switch (amendment.type) {
    case "resolve": {
      const { at, reason, by } = amendment.stamp;
      const stamp = members({ resolved_at: at, resolved_reason: reason || undefined, resolved_by: by || undefined });
      return (line) => {
        if (!line.includes(STAMP_MARK)) return withMembers(line, stamp);
        return entryOn(line).stamp ? undefined : withMembers(withoutMembers(line, STAMP_FIELDS), stamp);
      };
    }
    case "reopen":
      return (line) => {
        const { stamp } = entryOn(line);
        return stamp && (amendment.at ?? stamp.at) === stamp.at ? withoutMembers(line, STAMP_FIELDS) : undefined;
      };
    case "link": {
      const link = members({ issue_url: amendment.issueUrl });
      const isLinked = (line: Buffer) => entryOn(line).issueUrl === amendment.issueUrl;
      return (line) => {
        if (isLinked(line)) return undefined;
        const linked = withMembers(withoutMembers(line, ["issue_url"]), link);
        return isLinked(linked) ? linked : withoutMembers(linked, ["sent_issue_url"]);
      };
    }
  }
}

/** A valid line with these members set, or removed where the value is `undefined`. The rest stays as it was. */
export function withFields(line: string, fields: Record<string, unknown>): string {
  const rest = withoutMembers(Buffer.from(line.trim()), Object.keys(fields));
  const isAdding = Object.values(fields).some((value) => value !== undefined);
  return (isAdding ? withMembers(rest, members(fields)) : rest).toString();
}

/** All of some edits, by the key of the line. `amend` returns `undefined` for a line that stays as it is. */
export function amending(edits: readonly Edit[]) {
  const amenders = new Map<Key, Amender>();
  for (const { keys, amendment } of edits) {
    const amender = amenderFor(amendment);
    for (const key of keys) amenders.set(key, inTurn(amenders.get(key), amender));
  }
  function amend(key: Key, line: Buffer): Buffer | undefined {
    const bytes = amenders.get(key)?.(line);
    if (!bytes || bytes.equals(line)) return undefined;
    if (bytes.length > LINE_LIMIT) throw new FrictionError("One of these lines would pass the limit of 1 MiB.");
    return bytes;
  }
  return { keys: [...amenders.keys()], amend };
}

/** One amender after another. */
function inTurn(first: Amender | undefined, second: Amender): Amender {
  if (!first) return second;
  return (line) => {
    const changed = first(line);
    return second(changed ?? line) ?? changed;
  };
}

const entryOn = (line: Buffer) => parseLine(line.toString()) as Entry;

const members = (fields: object) => Buffer.from(`,${serialise(fields).slice(1, -1)}`);

function withMembers(line: Buffer, added: Buffer): Buffer {
  const end = membersEnd(line);
  // An object with no members takes no comma.
  return Buffer.concat([line.subarray(0, end), added.subarray(end === 1 ? 1 : 0), line.subarray(end)]);
}
