import type { Block, Reply } from "../../src/reply.ts";
import { plural } from "../../src/text/words.ts";
import { Drawing, type SlackBlock } from "./blocks.ts";

// Slack takes 50 blocks, and is reported to refuse about 13,000 characters in all. How it counts them is not
// documented, so the whole JSON is counted. Both figures leave room for a mention and the closing note.
const MOST_BLOCKS = 48;
const MOST_CHARACTERS = 12_600;

/** Blocks with a lower number get room first. A long list must not push out its Undo button, or the warning under it. */
const PRIORITY: Record<Block["type"], number> = {
  actions: 0,
  warning: 0,
  heading: 0,
  text: 1,
  note: 1,
  facts: 1,
  code: 2,
  rows: 2,
};

/** Block Kit for any reply, within every limit. A closing note says if anything was left out. */
export function render(reply: Reply): SlackBlock[] {
  const drawing = new Drawing();
  const places = reply.blocks.map((block) => ({ block, drawn: [] as SlackBlock[] }));
  const room = { blocks: MOST_BLOCKS, characters: MOST_CHARACTERS };
  let rowsLeftOut = 0;

  for (const { block, drawn } of places.toSorted((a, b) => PRIORITY[a.block.type] - PRIORITY[b.block.type])) {
    const parts = drawing.parts(block);
    for (const [index, draw] of parts.entries()) {
      const blocks = draw();
      const characters = blocks.length && JSON.stringify(blocks).length;
      if (blocks.length > room.blocks || characters > room.characters) {
        // The rest of the list goes too: it is ranked, and a gap would mislead.
        if (block.type === "rows") rowsLeftOut += parts.length - index;
        else drawing.shortened = true;
        break;
      }
      room.blocks -= blocks.length;
      room.characters -= characters;
      drawn.push(...blocks);
    }
  }

  const shown = places.flatMap(({ drawn }) => drawn);
  if (rowsLeftOut)
    return [...shown, ...drawing.smallPrint(`Shortened to fit Slack: ${plural(rowsLeftOut, "row")} left out.`)];
  if (drawing.shortened) return [...shown, ...drawing.smallPrint("Shortened to fit Slack.")];
  return shown.length ? shown : drawing.smallPrint("Nothing to show.");
}
