// A command line without what it writes or types. No parser is used, since a line that is cut or broken must be safe too.

/** Takes text that is not to be kept, and returns what stands in its place. */
export type OmitContents = (contents: string) => string;

type IsContents = (word: string, previous: string) => boolean;

const isOption = (word: string) => /^--?[A-Za-z][\w.-]{0,20}$/.test(word);
const isPath = (word: string) => /^["']?(?![sy]\/)[\w./~$*{}-]+["']?$/.test(word);
const isLineRange = (word: string) => /^["']?[\d,$;p]+["']?$/.test(word);
/** The word after a program's name, which says what it is to do. */
const isVerb = (word: string, previous: string) => /^[a-z]+$/i.test(word) && /(?:adb|browser|cli)$/.test(previous);
const givenTo =
  (option: RegExp): IsContents =>
  (word, previous) =>
    option.exec(previous)?.[0] === previous || (option.test(word) && option.exec(word)?.[0] !== word);

/** Which of the words after a program's name are contents. The name counts anywhere, as after `sudo` or `docker exec`. */
const PROGRAMS: [name: RegExp, isContents: IsContents][] = [
  [/^(?:echo|printf|print|yes|Write-Output)$/, (word) => !/^-[neE]{1,3}$/.test(word)],
  [/^(?:send-keys|xdotool|ydotool|wtype|osascript|sd|Set-Content|Add-Content|apply_patch)$/, (word) => !isOption(word)],
  [
    /^(?:adb|agent-browser|playwright-cli|(?:redis|valkey)-cli)$/,
    (word, previous) => !isOption(word) && !isVerb(word, previous),
  ],
  [/^(?:g?sed|g?awk|perl|[jy]q)$/, (word) => !isOption(word) && !isPath(word) && !isLineRange(word)],
  [
    /^(?:python[\d.]*|node|bun|deno|ruby|php|psql|mysql|pwsh|powershell)$/,
    givenTo(/^(?:-[cer]|--eval|eval|-Command)$/),
  ],
  [/^(?:curl|wget)$/, givenTo(/^(?:-[sSLfk]*[dF]|--(?:data[\w-]*|json|form[\w-]*|post-data))/)],
  [/^(?:vault|bao)$/, (word) => /^[\w.-]+=/.test(word)],
  [/^(?:kubectl|oc)$/, givenTo(/^--from-literal/)],
  [/^(?:git|gh|glab)$/, givenTo(/^(?:-a?m|-[fF]$|--(?:message|body|field|raw-field)(?![\w-]))/)],
];
const NESTED = /\b(?:echo|printf|g?sed|g?awk|perl|curl|python[\d.]*|node|send-keys) |<<</;

const TOKEN =
  /\d?(?:<<<|&?[<>]+&?\|?)|[|;&\n]+|(?:[^\s'"\\|;&<>$`]|\$\([^)]*\)?|\$|`[^`]*`?|\\[\s\S]?|'[^']*'?|"(?:[^"\\]|\\[\s\S]?)*"?)+/g;
const HEREDOC = /(?<!<)<<(?!<)[^\n]{0,500}\n/;

export function commandShape(line: string, omit: OmitContents): string {
  const written = new Set<string>();
  const shape = lineShape(line, (contents) => {
    for (const [, name] of contents.matchAll(/\$\{?(\w+)/g)) written.add(name as string);
    return omit(contents);
  });
  // In `V=…; echo $V > f`, the contents are the variable's.
  return shape.replace(TOKEN, (word) => {
    const [start, name = ""] = /^(\w+)=/.exec(word) ?? [""];
    return written.has(name) ? start + omit(word.slice(start.length).replace(/^["']|["']$/g, "")) : word;
  });
}

function lineShape(line: string, omit: OmitContents): string {
  const heredoc = HEREDOC.exec(line);
  if (!heredoc) return wordsShape(line, omit);
  // What follows a heredoc goes with it, which spares us finding its end.
  const body = heredoc.index + heredoc[0].length;
  return wordsShape(line.slice(0, body), omit) + omit(line.slice(body));
}

function wordsShape(line: string, omit: OmitContents): string {
  let isContents: IsContents | undefined;
  let previous = "";
  return line.replace(TOKEN, (word, at: number) => {
    const before = previous;
    previous = word;
    // PowerShell writes a bare string that is piped or redirected.
    const isWritten =
      /^[|;&\n]*$/.test(before) &&
      /^["']/.test(word) &&
      /^ *[|>]/.test(line.slice(at + word.length, at + word.length + 9));
    if (/^[|;&\n]+$/.test(word)) isContents = undefined;
    else if (
      isWritten ||
      before.endsWith("<<<") ||
      (!/^\d?&?[<>]/.test(word) && !/^\d?&?[<>]/.test(before) && isContents?.(word, before))
    )
      return omit(word.replace(/^["']|["']$/g, ""));
    else isContents ??= PROGRAMS.find(([name]) => name.test(word.replace(/^.*[/({]/s, "")))?.[1];
    return nestedShape(word, omit);
  });
}

/** A word that is itself a command, as after `sh -c` or `ssh host`. */
function nestedShape(word: string, omit: OmitContents): string {
  const program = NESTED.exec(word);
  if (!program || word.endsWith("<<<")) return word;
  const quoted = /^(?:'[^']*'|"[^"\\]*")$/.test(word);
  if (quoted) return word[0] + wordsShape(word.slice(1, -1), omit) + word[0];
  const end = program.index + program[0].length;
  return word.slice(0, end) + omit(word.slice(end));
}
