import MarkdownIt from "markdown-it";

/** A block of a document, with the blocks that belong to it. A heading holds everything up to the next of its rank. */
export interface Block {
  type: "section" | "paragraph" | "item" | "row" | "rule" | "quote" | "code";
  /** A section's heading, an item's first paragraph, a row's cells between tabs, or else the block's own text. */
  text: string;
  /** Its lines, from 0 and without the last. */
  start: number;
  end: number;
  children: Block[];
  /** Of an item in a numbered list. */
  isNumbered?: boolean;
  /** Of a row, its table's headings. */
  columns?: string[];
}

// Only the blocks are needed. Logs put "---" straight under a paragraph as a rule, and don't mean a heading by it.
const parser = new MarkdownIt({ html: true }).disable(["inline", "lheading", "reference"]);

const TYPES: Record<string, Block["type"]> = {
  heading_open: "section",
  paragraph_open: "paragraph",
  list_item_open: "item",
  tr_open: "row",
  hr: "rule",
  blockquote_open: "quote",
  fence: "code",
  code_block: "code",
};

/** The document as one section. HTML, and so every comment, is left out. */
export function outline(text: string): Block {
  const root: Block = { type: "section", text: "", start: 0, end: 0, children: [] };
  const sections = [{ block: root, rank: 0 }];
  const open: Block[] = [];
  let columns: string[] | undefined;

  for (const token of parser.parse(text, {})) {
    const current = open.at(-1);
    if (token.type === "table_open") columns = undefined;
    else if (token.type === "inline" && current) current.text += token.content + (current.type === "row" ? "\t" : "");
    else if (token.nesting < 0 && TYPES[token.type.replace("_close", "_open")]) close(open.pop() as Block);
    const type = TYPES[token.type];
    if (!type) continue;

    const [start, end] = token.map ?? [0, 0];
    const block: Block = { type, text: token.content, start, end, children: [] };
    if (type === "item") block.isNumbered = token.info !== "";
    const rank = type === "section" && !current ? token.markup.length : undefined;
    while (rank && (sections.at(-1)?.rank ?? 0) >= rank) sections.pop();
    (current ?? sections.at(-1)?.block)?.children.push(block);
    if (rank) sections.push({ block, rank });
    if (!current) for (const section of sections) section.block.end = end;
    if (token.nesting > 0) open.push(block);
  }
  return root;

  function close(block: Block): void {
    if (block.type === "item" && block.children[0]?.type === "paragraph")
      block.text = block.children.shift()?.text ?? "";
    if (block.type !== "row") return;
    block.columns = columns;
    columns ??= block.text.split("\t");
  }
}
