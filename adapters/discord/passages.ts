import { type Block, type CommandAction, listedRows, type Row, SEVERITY_MARKS } from "../../src/reply.ts";
import { clip, oneLine } from "../../src/text/clip.ts";
import { inert } from "../../src/text/inert.ts";
import { times } from "../../src/text/words.ts";
import { bold, canFence, fenced, inlineCode, literal, smallPrint } from "./markdown.ts";

export const MAX_DESCRIPTION = 4096;
/** Text of this length fits one embed even if every character is escaped. */
const ALWAYS_FITS = 2000;

/** Makes untrusted text inert, and cuts it to the room that is left or to `most`, whichever is less. */
export type Shorten = (text: string, most?: number) => string;

/** A row, a fact or a block of text: the unit that is shown, shortened or left out. */
export interface Passage {
  /** Pieces of markdown, each complete in itself and short enough for one embed. */
  write(shorten: Shorten): string[];
  buttons?: CommandAction[];
}

/** `nextTag` names a row that has a button and no id, so that its button can be told from the others. */
export function passagesOf(block: Block, nextTag: () => string): Passage[] {
  const only = (write: Passage["write"]) => [{ write }];
  switch (block.type) {
    case "heading":
      return only((shorten) => [bold(shorten(oneLine(block.text), ALWAYS_FITS))]);
    case "text":
      return only((shorten) => plain(shorten(block.text)));
    case "warning":
      return only((shorten) => plain(shorten(block.text)).map((piece, index) => (index === 0 ? `⚠️ ${piece}` : piece)));
    case "note":
      return only((shorten) => shorten(block.text, ALWAYS_FITS).split("\n").map(smallPrint));
    case "code":
      return only((shorten) => {
        const text = shorten(block.text);
        return canFence(text) ? chunks(text, 2 * ALWAYS_FITS).map(fenced) : plain(text);
      });
    case "facts":
      return block.facts.map(({ label, value }) => ({
        write: (shorten) => [
          `${bold(`${shorten(oneLine(label), 400)}:`)} ${literal(shorten(value, ALWAYS_FITS - 400))}`,
        ],
      }));
    case "rows":
      return listedRows(block.rows).map((row) => rowPassage(row, row.id || (row.action && nextTag())));
    case "actions":
      return [];
  }
}

function rowPassage(row: Row, tag: string | undefined): Passage {
  const actions = [row.action ?? [], row.secondAction ?? []].flat();
  return {
    buttons: actions.map((action) => ({ ...action, label: `${clip(action.label, 40)} ${tag}` })),
    write(shorten) {
      const lead = [
        row.severity && SEVERITY_MARKS[row.severity],
        tag && inlineCode(shorten(oneLine(tag), 80)),
        bold(times(row.count)),
        literal(shorten(oneLine(row.title), 1200)),
      ];
      const notes = smallPrint(shorten(oneLine(row.notes.join(" · ")), 700));
      return [lead.filter(Boolean).join(" ") + (notes && `\n${notes}`)];
    },
  };
}

function plain(text: string): string[] {
  const whole = literal(text);
  return whole.length <= 2 * ALWAYS_FITS + 90 ? [whole] : chunks(text, ALWAYS_FITS).map(literal);
}

/** Splits at a line break where there is one, and never inside a surrogate pair. */
function chunks(text: string, most: number): string[] {
  if (text.length <= most) return [text];
  const lineEnd = text.lastIndexOf("\n", most);
  const head = lineEnd > 0 ? text.slice(0, lineEnd) : text.slice(0, most).replace(/[\ud800-\udbff]$/, "");
  return [head, ...chunks(text.slice(head.length + (lineEnd > 0 ? 1 : 0)), most)];
}

export interface Written {
  pieces: string[];
  /** With a line break after each piece. */
  size: number;
  cut: boolean;
}

/** The passage with each of its texts cut to `longest` characters. */
export function write(passage: Passage, longest: number): Written {
  let cut = false;
  const pieces = passage.write((text, most = longest) => {
    const shown = inert(text);
    const limit = Math.min(most, longest);
    cut ||= shown.length > limit;
    return clip(shown, limit);
  });
  return { pieces, size: pieces.reduce((sum, piece) => sum + piece.length + 1, 0), cut };
}
