// Finds things in JSON without decoding it, so that bytes which aren't valid UTF-8 and numbers which don't fit a
// double can be left exactly as they are.

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
export const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
export const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;

export const isSpace = (byte: number | undefined): boolean =>
  byte === 0x20 || byte === 0x09 || byte === 0x0d || byte === 0x0a;

/**
 * Just past the brace that closes the object opening at `start`, or -1 if none does before `limit`. With `opened`,
 * that many objects are open at `start` already.
 */
export function objectEnd(
  bytes: Buffer,
  start: number,
  limit: number,
  onComma?: (at: number) => void,
  opened = 0,
): number {
  let depth = opened;
  for (let at = start; at < limit; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = closingQuote(bytes, at, limit);
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) depth++;
    else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --depth === 0) return at + 1;
    else if (byte === COMMA && depth === 1) onComma?.(at);
  }
  return -1;
}

const DEEPEST = 16;
const MOST_MEMBERS = 100;
const MOST_VALUES_IN_A_MEMBER = 1000;

/**
 * JSON without the values that are nested very deeply or come after very many others. Parsing takes seconds for
 * millions of tiny values, while a long string costs next to nothing and stays.
 */
export function withoutBulk(bytes: Buffer): Buffer {
  const kept: Buffer[] = [];
  let [copied, depth, members, values] = [0, 0, 0, 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = closingQuote(bytes, at, bytes.length);
    else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) depth--;
    else if (byte === COMMA || byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      if (byte !== COMMA) depth++;
      if (depth <= 1) [members, values] = [members + 1, 0];
      if (depth <= DEEPEST && members <= MOST_MEMBERS && ++values <= MOST_VALUES_IN_A_MEMBER) continue;
      // The rest of this object or array goes, up to its closing mark.
      kept.push(bytes.subarray(copied, byte === COMMA ? at : at + 1));
      const end = objectEnd(bytes, at + 1, bytes.length, undefined, 1);
      copied = end < 0 ? bytes.length : end - 1;
      at = copied - 1;
      if (depth <= 1) break;
    }
  }
  return kept.length === 0 ? bytes : Buffer.concat([...kept, bytes.subarray(copied)]);
}

function closingQuote(bytes: Buffer, opening: number, limit: number): number {
  let at = opening + 1;
  while (at < limit && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at;
}

/** Where the last member of a whole object ends: before its closing brace and any space inside that. */
export function membersEnd(object: Buffer): number {
  let end = object.length - 1;
  while (isSpace(object[end - 1])) end--;
  return end;
}

/** A whole, valid object without its top-level members of these names, which are ASCII. */
export function withoutMembers(object: Buffer, names: readonly string[]): Buffer {
  const end = membersEnd(object);
  // Each member follows the opening brace or a comma.
  const edges = [0];
  objectEnd(object, 0, object.length, (comma) => edges.push(comma));
  const kept = edges.flatMap((edge, index) =>
    end > 1 && !names.includes(nameAfter(object, edge)) ? [object.subarray(edge, edges[index + 1] ?? end)] : [],
  );
  // Whichever member now comes first gives up its brace or comma for the opening brace.
  return Buffer.concat([Buffer.of(OPEN_BRACE), Buffer.concat(kept).subarray(1), object.subarray(end)]);
}

function nameAfter(object: Buffer, edge: number): string {
  const opening = object.indexOf(QUOTE, edge);
  return JSON.parse(object.toString("utf8", opening, closingQuote(object, opening, object.length) + 1));
}
