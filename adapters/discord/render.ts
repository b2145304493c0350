import type { APIActionRowComponent, APIAllowedMentions, APIButtonComponent, APIEmbed } from "discord-api-types/v10";
import { actionsOf, type Block, type Outcome, type Reply } from "../../src/reply.ts";
import { layOutButtons, linkAsText, needsText } from "./buttons.ts";
import { fitBlocks } from "./fit.ts";
import { MAX_DESCRIPTION, passagesOf } from "./passages.ts";

const MAX_EMBED_TEXT = 6000;
/** Past this, a block's share of the message would be too small to read. */
const MAX_BLOCKS = 50;
const LEFT_OUT = "-# Some of this was left out to fit Discord's limits.";
const COLOURS: Record<Outcome, number> = { done: 0x5865f2, failed: 0xda373c, usage: 0x80848e, unconfirmed: 0xf0b232 };

export interface Message {
  embeds: APIEmbed[];
  components: APIActionRowComponent<APIButtonComponent>[];
  allowed_mentions: APIAllowedMentions;
}

/**
 * Any reply as a message that Discord accepts. It uses embeds because they hold 6,000 characters, where the newer
 * layout components hold 4,000 and leave the push notification empty.
 */
export function render(reply: Reply): Message {
  const written = reply.blocks.filter((block) => block.type !== "actions");
  const actions = actionsOf(reply);
  const blocks = written.slice(0, MAX_BLOCKS);
  let tags = 0;
  let room = MAX_EMBED_TEXT - LEFT_OUT.length - blocks.length;
  const fitted = fitBlocks(
    blocks.map((block) => passagesOf(block, () => `#${++tags}`)),
    room,
  );
  const pieces = fitted.flatMap(({ pieces }, index) =>
    standsApart(blocks[index - 1], blocks[index]) ? ["", ...pieces] : pieces,
  );
  room -= fitted.reduce((sum, { size }) => sum + size, 0);

  const buttons = layOutButtons(
    fitted.flatMap((block) => block.buttons),
    actions.filter((action) => !needsText(action)),
  );
  let cut = buttons.cut || written.length > MAX_BLOCKS || fitted.some((block) => block.cut);
  for (const link of actions.filter(needsText).map(linkAsText)) {
    if (link.length < Math.min(room, MAX_DESCRIPTION)) {
      pieces.push(link);
      room -= link.length + 1;
    } else cut = true;
  }
  if (cut) pieces.push(LEFT_OUT);

  const descriptions = pack(pieces);
  if (descriptions.length + buttons.components.length === 0) descriptions.push("Nothing to show.");
  return {
    embeds: descriptions.map((description) => ({ description, color: COLOURS[reply.outcome] })),
    components: buttons.components,
    allowed_mentions: { parse: [] },
  };
}

/** A blank line sets off a list. */
function standsApart(previous: Block | undefined, block: Block | undefined): boolean {
  const types = [previous?.type, block?.type];
  return types.includes("rows") || (block?.type === "heading" && previous !== undefined);
}

function pack(pieces: string[]): string[] {
  const descriptions = [""];
  for (const piece of pieces) {
    const open = descriptions.pop() ?? "";
    const joined = open ? `${open}\n${piece}` : piece;
    descriptions.push(...(joined.length <= MAX_DESCRIPTION ? [joined] : [open, piece]));
  }
  return descriptions.filter((description) => description.trim());
}
