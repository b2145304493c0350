// A regular expression of many words tries each of them at every character. This looks each character up once.

/** A word of three or more ASCII characters, in any case; or a pattern, where no word will do. */
export type Cue = string | RegExp;

/** Five bits of a character, which capitals share with small letters. A number holds the latest six. */
const shiftedIn = (recent: number, code: number) => (recent << 5) | (code & 31);
const LATEST_THREE = 2 ** 15 - 1;
const MOST_GROUPS = 31;

/**
 * Returns the function that says which of up to 31 groups may have a cue in a text, as one bit for each. It misses
 * none, and now and then sees one that is not there.
 */
export function cueFinder(groups: readonly (readonly Cue[])[]): (text: string) => number {
  if (groups.length > MOST_GROUPS)
    throw new RangeError(`${groups.length} groups of cues don't fit ${MOST_GROUPS} bits.`);
  const words = new Map<string, { bits: number; compared: number; groups: number }>();
  const patterns: { pattern: RegExp; group: number }[] = [];
  const mayEndWord = new Uint8Array(LATEST_THREE + 1);
  groups.forEach((cues, index) => {
    for (const cue of cues) {
      if (typeof cue !== "string") patterns.push({ pattern: cue, group: 1 << index });
      else (words.get(cue) ?? addWord(cue)).groups |= 1 << index;
    }
  });
  const allWords = [...words.values()];

  function addWord(text: string) {
    const word = { bits: 0, compared: 2 ** (5 * Math.min(6, text.length)) - 1, groups: 0 };
    for (let at = 0; at < text.length; at++) word.bits = shiftedIn(word.bits, text.charCodeAt(at)) & word.compared;
    mayEndWord[word.bits & LATEST_THREE] = 1;
    words.set(text, word);
    return word;
  }

  return (text) => {
    let found = 0;
    for (let at = 0, recent = 0; at < text.length; at++) {
      recent = shiftedIn(recent, text.charCodeAt(at));
      if (mayEndWord[recent & LATEST_THREE] === 0) continue;
      for (const word of allWords) if ((recent & word.compared) === word.bits) found |= word.groups;
    }
    for (const { pattern, group } of patterns) if (pattern.test(text)) found |= group;
    return found;
  };
}
