const REMEMBERED = 10_000;

/** A platform may deliver a command twice. Returns a function that says whether it has been given an id before. */
export function repeatDetector(): (id: string) => boolean {
  const seen = new Set<string>();
  return (id) => {
    if (seen.has(id)) return true;
    seen.add(id);
    if (seen.size > REMEMBERED) seen.delete(seen.values().next().value as string);
    return false;
  };
}
