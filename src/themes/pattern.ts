const UNITS =
  "[nµum]?s|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|[mhd]|[KMGT]i?B|[kmgt]b|kB|B|bytes?|[MG]i?";
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?";

/** What differs between two runs into the same wall. */
const INCIDENTAL = new RegExp(
  [
    // Temporary paths.
    String.raw`(?<![\w./])(?:(?:/private)?(?:/var)?/tmp|(?:/private)?/var/folders|/dev/shm|\$\{?TMPDIR\}?)/[^\s'"\x60),:;]+`,
    String.raw`(?:\b[A-Z]:(?:\\[^\\\s]+){0,4}\\[Tt](?:emp|EMP)|%TE?MP%)\\[^\s'"\x60),:;]+`,
    String.raw`(?<=[/\\]\.?)tmp\.?(?=[a-z_]*[A-Z\d])\w{6,10}(?=[/\\])`,
    // UUIDs.
    String.raw`\b[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}\b`,
    // Dates and times. An address and its port, such as 10.0.0.1:80, is neither.
    String.raw`\b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?)?\b`,
    String.raw`\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?:\d\d? ${MONTH}|${MONTH}  ?\d\d?)(?:,? 20\d\d)?\b`,
    String.raw`(?<!\d)\d{8}T\d{6}Z?|\b1?\d ?[ap]m\b`,
    String.raw`(?<![\w.:])(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?(?![\w]|:\d)`,
    // Durations and sizes, also in parts: 1m30s. "Got 404s", "3d canvas" and "the 70B model" have neither.
    String.raw`(?<![\w.])(?!(?:40[1-9]|4[12][1-9]|50[1-4])s\b|[23]d (?!ago)\w|\d\d?B\b)(?:\d[\d,]{0,15}(?:\.\d+)? ?(?:${UNITS})){1,4}\b`,
    // Hashes and long numbers. A hash has a digit, or "effaced" would be one.
    String.raw`\b0x[\da-fA-F]{6,}\b|(?<![A-Za-z\d])(?=[a-fA-F]*\d)[\da-fA-F]{7,}(?![A-Za-z\d])`,
    String.raw`(?<![A-Za-z\d])(?:\d{5,}|\d{2,3},\d{3}(?:,\d{3})*|\d(?:,\d{3}){2,})(?!\d)`,
  ].join("|"),
  "g",
);

const MAY_HAVE_ONE = /\d|te?mp|\/folders\/|\/shm\//i;

/** The summary with its incidental parts blanked, or undefined if it has none. Equal patterns merge by themselves. */
export function patternOf(summary: string): string | undefined {
  const pattern = MAY_HAVE_ONE.test(summary) ? summary.replace(INCIDENTAL, "\0") : summary;
  // "1h 5m" is one duration, and a date with its time is one moment.
  return pattern === summary ? undefined : pattern.replace(/\0(?: \0)+/g, "\0");
}
