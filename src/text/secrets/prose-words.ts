// "--password swordfish" and "--password is ignored" have one shape, so only the words tell them apart. These are
// listed and not found by their endings, because a word that is missing costs a word, and one too many a password.

const JOINING = `a an the and or but nor so if as at by in of on to for from into via with without when while where which
  that this these those then than because since unless until after before instead it its they we you i not no never
  always also only just still even again now here there too either neither both alone`;
const OF_AN_OPTION = `flag flags option options argument arguments arg args parameter parameters param params switch value
  values prompt handling parsing support syntax form field entry line error errors failure mismatch reset policy`;
const VERBS = `is are was were be been being has have had do does did can cannot could may might must should will would
  isn aren wasn weren hasn doesn don didn won couldn shouldn wouldn takes needs requires expects accepts wants works fails
  breaks hangs crashes errors prompts asks reads gets gives returns prints shows leaks exposes logs appears seems looks
  exists expires overrides ignores conflicts causes makes means uses sets throws rejects stops goes ends`;
const OUTCOMES = `ignored rejected refused denied failed worked passed given provided supplied specified set unset used needed
  deprecated removed renamed changed unsupported unknown unrecognized unrecognised invalid incorrect wrong empty
  silently explicitly directly manually correctly twice`;
const STATES = `stale blank short long weak strong old new bad good fine right correct valid same different null absent gone
  lost hidden shown sent known kept read written plain plaintext clear cleartext public private secret secure insecure safe
  unsafe random static dynamic default temporary unique case-sensitive okay too very out somewhere nowhere elsewhere`;

const WORDS = new Set([JOINING, OF_AN_OPTION, VERBS, OUTCOMES, STATES].join(" ").split(/\s+/));

/** Whether a word that stands where a secret could is more likely the rest of a sentence. */
export const isProseWord = (word: string): boolean => WORDS.has(word.replace(/(?:’t)?[.,:;!?)…]{0,4}$/, ""));
