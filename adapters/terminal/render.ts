import { type Action, type Block, isLongList, type Reply, type Row } from "../../src/reply.ts";
import { clip, oneLine } from "../../src/text/clip.ts";
import { inert, inertLine } from "../../src/text/inert.ts";
import { times } from "../../src/text/words.ts";

export interface TerminalStyle {
  colour: boolean;
  /** Text is wrapped to this width; without one, each row stays on a line, for `grep`. */
  columns?: number;
  /** The screen's height. Long lists take one line a row, if the reply fits on it only so. */
  lines?: number;
  /** How to take an action here, or `undefined` to leave it out. */
  describe(action: Action): string | undefined;
}

/** The style for a stream, which honours `NO_COLOR`. */
export function styleOf(stream: NodeJS.WriteStream, env: NodeJS.ProcessEnv): Omit<TerminalStyle, "describe"> {
  const colour = Boolean(stream.isTTY) && !env.NO_COLOR && env.TERM !== "dumb";
  return stream.isTTY ? { colour, columns: stream.columns || undefined, lines: stream.rows } : { colour };
}

const CODES = { bold: "1", dim: "2", red: "1;31", yellow: "33", cyan: "36" };
type Paint = (tone: keyof typeof CODES, text: string) => string;

export function renderTerminal(reply: Reply, style: TerminalStyle): string {
  const paint: Paint = (tone, text) => (style.colour && text !== "" ? `\x1b[${CODES[tone]}m${text}\x1b[0m` : text);
  // Two code blocks share the blank line between them.
  const followsCode = (index: number) =>
    reply.blocks[index]?.type === "code" && reply.blocks[index - 1]?.type === "code";
  const linesWith = (layout: RowLayout) =>
    reply.blocks.flatMap((block, index) => renderBlock(block, style, paint, layout).slice(followsCode(index) ? 1 : 0));
  const usual = linesWith(inTwoLines);
  // The prompt takes the last line.
  const fits = ({ length }: string[]) => !style.lines || length < style.lines;
  return (fits(usual) ? usual : ([linesWith(inOneLine)].find(fits) ?? usual)).join("\n");
}

function renderBlock(block: Block, style: TerminalStyle, paint: Paint, layout: RowLayout): string[] {
  const { columns = Number.POSITIVE_INFINITY } = style;
  const flowed = (text: string) =>
    inert(text)
      .split("\n")
      .flatMap((one) => wrap(one, columns));
  switch (block.type) {
    case "heading":
      return flowed(oneLine(block.text)).map((text) => paint("bold", text));
    case "text":
      return flowed(block.text);
    case "note":
      return flowed(block.text).map((text) => paint("dim", text));
    case "warning":
      return flowed(`! ${block.text}`).map((text) => paint("yellow", text));
    case "code":
      // Left for the terminal to break, so that it can be copied as it is.
      return [
        "",
        ...inert(block.text)
          .split("\n")
          .map((text) => `  ${text}`.trimEnd()),
        "",
      ];
    case "facts": {
      const width = Math.max(...block.facts.map(({ label }) => label.length));
      return block.facts.flatMap(({ label, value }) =>
        wrap(inertLine(value), Math.max(columns - width - 4, 1)).map(
          (text, index) => `  ${paint("dim", (index === 0 ? inertLine(label) : "").padEnd(width))}  ${text}`,
        ),
      );
    }
    case "rows":
      return renderRows(block.rows, style.columns, paint, layout);
    case "actions": {
      const offers = block.actions.flatMap((action) => style.describe(action) ?? []).map(inertLine);
      // Numbered buttons share a line if they fit; a command or a link keeps its own, to be copied whole.
      const together = offers.join("   ");
      const fits = offers.every((offer) => offer.startsWith("#")) && together.length <= (style.columns ?? 80);
      return (fits && together !== "" ? [together] : offers).map((text) => paint("cyan", text));
    }
  }
}

/** Narrower than this, a summary goes under its id and not beside it. */
const LEAST_ROOM = 30;
const UNDER = 4;

function renderRows(rows: Row[], columns: number | undefined, paint: Paint, layout: RowLayout): string[] {
  const cells = rows.map(({ id = "", severity = "", count }) => [inertLine(id), severity, times(count)]);
  const widths = [0, 1, 2].map((column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const indent = widths.reduce((sum, width) => sum + (width && width + 2), 2);
  const isStacked = columns !== undefined && indent > UNDER && columns - indent < LEAST_ROOM;
  const margin = isStacked ? UNDER : indent;
  const room = columns ? Math.max(columns - margin, 1) : Number.POSITIVE_INFINITY;

  return rows.flatMap((row, index) => {
    const tones = ["cyan", row.severity === "major" ? "red" : "dim", "bold"] as const;
    const lead = tones.map((tone, column) => {
      const [cell, width] = [cells[index]?.[column] ?? "", widths[column] ?? 0];
      return width === 0 ? "" : `${paint(tone, column === 2 ? cell.padStart(width) : cell.padEnd(width))}  `;
    });
    const [start, title, notes] = [`  ${lead.join("")}`, inertLine(row.title), inertLine(row.notes.join(" · "))];
    if (!columns) return [`${start}${title}${notes && `  (${notes})`}`];
    const lines = isLongList(rows)
      ? layout(title, notes, room, paint)
      : [...wrap(title, room), ...(notes ? wrap(notes, room).map((text) => paint("dim", text)) : [])];
    const first = isStacked ? start.trimEnd() : start + lines.shift();
    return [first, ...lines.map((text) => " ".repeat(margin) + text)];
  });
}

/** Lays out a row of a long list. */
type RowLayout = (title: string, notes: string, room: number, paint: Paint) => string[];

/** The notes are left out, unless they fit beside the whole title. */
const inOneLine: RowLayout = (title, notes, room, paint) =>
  title.length + notes.length + 2 <= room ? inTwoLines(title, notes, room, paint) : [clip(title, room)];

/** Less of a summary than this is not worth starting a second line with. */
const LEAST_REST = 12;

/** The notes follow as much of the title as leaves room for them. They are never cut, and wrap if they must. */
function inTwoLines(title: string, notes: string, room: number, paint: Paint): string[] {
  const beside = (text: string) => [text, paint("dim", notes)].filter(Boolean).join("  ");
  if (title.length + notes.length + 2 <= room) return [beside(title)];
  const [first = ""] = wrap(title, room);
  const left = room - notes.length - 2;
  if (first !== title && first.length <= room && left >= LEAST_REST) {
    return [first, beside(clip(title.slice(first.length + 1), left))];
  }
  return [clip(title, room), ...(notes ? wrap(notes, room).map((text) => paint("dim", text)) : [])];
}

function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let start = 0;
  while (text.length - start > width) {
    const space = text.slice(start, start + width + 1).lastIndexOf(" ");
    // A word longer than the line is left for the terminal to break, so that it can still be copied whole.
    const end = space > 0 ? start + space : text.indexOf(" ", start + width);
    if (end < 0) break;
    lines.push(text.slice(start, end));
    start = end + 1;
  }
  return [...lines, text.slice(start)];
}
