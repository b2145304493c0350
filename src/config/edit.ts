import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  parseDocument,
  type Tags,
  YAMLMap,
  YAMLSeq,
} from "yaml";
import { FrictionError, fileError, messageOf } from "../errors.ts";
import { withLock } from "../files/lock.ts";
import { replaceFile } from "../files/replace-file.ts";
import { CONFIG_LIMIT } from "./defaults.ts";
import { readConfig } from "./live.ts";
import { parseConfig, tidied } from "./parse.ts";
import type { Paths } from "./paths.ts";

type Scalar = string | number | boolean;

/** New values for keys under `friction:`. `null` removes a key, which brings its default back. */
export type Changes = Record<string, Scalar | Scalar[] | null>;

export class BadSetting extends FrictionError {
  override name = "BadSetting";
}

export function editFriction(paths: Paths, changes: Changes): Promise<void> {
  return editConfig(paths, (document) => {
    const section = frictionSection(document);
    for (const [key, value] of Object.entries(changes)) {
      const old = section.get(key, true);
      if (value === null) remove(section, (item) => isPair(item) && String(item.key) === key);
      else if (!Array.isArray(value)) section.set(key, withCommentsOf(old, scalarFor(document, value)));
      else section.set(key, listFor(document, value, old));
    }
  });
}

/** Changes the config file, keeping its comments, its mode and a symbolic link to it. Creates it if there is none. */
export async function editConfig(paths: Paths, edit: (document: Document) => void): Promise<void> {
  try {
    const file = targetOf(paths.config);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    await withLock(file, async () => {
      const stats = statSync(file, { throwIfNoEntry: false });
      // A file that is already wrong is for its author to mend.
      if (stats) await readConfig(paths);
      const text = edited(stats ? tidied(readFileSync(file, "utf8")) : "", edit);
      check(text, paths);
      const mode = (stats?.mode ?? 0o600) & 0o777;
      await replaceFile(file, text, mode);
      // The umask applied when the file was made.
      chmodSync(file, mode);
    });
  } catch (error) {
    throw fileError("write", paths.config, error);
  }
}

function targetOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? resolve(dirname(path), readlinkSync(path)) : path;
}

function check(text: string, { home }: Paths): void {
  if (Buffer.byteLength(text) > CONFIG_LIMIT) throw new BadSetting("The config file would pass its limit of 1 MiB.");
  try {
    parseConfig(text, "draft", home);
  } catch (error) {
    // The line numbers are those of a text that is never written.
    throw new BadSetting(messageOf(error).replace(/^draft line \d+: /gm, ""));
  }
}

/** Numbers stay text, so that a Discord id is written back digit for digit. */
const withoutNumbers = (tags: Tags) => tags.filter((tag) => typeof tag === "string" || !/:(int|float)$/.test(tag.tag));

function edited(source: string, edit: (document: Document) => void): string {
  const document: Document = parseDocument(source, { customTags: withoutNumbers });
  if (!isMap(document.contents)) document.contents = withCommentsOf(document.contents, new YAMLMap(document.schema));
  edit(document);
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return source.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text;
}

function frictionSection(document: Document): YAMLMap {
  const old = document.get("friction", true);
  if (isMap(old)) {
    if (old.items.length === 0) old.flow = false;
    return old;
  }
  if (isNode(old) && !isScalar(old))
    throw new FrictionError("friction: is an alias in the config file. Edit it there.");
  const section = withCommentsOf(old, new YAMLMap(document.schema));
  document.set("friction", section);
  return section;
}

const scalarFor = (document: Document, value: Scalar) =>
  document.createNode(typeof value === "number" ? String(value) : value);

function listFor(document: Document, values: Scalar[], old: unknown): YAMLSeq {
  const list = isSeq(old) ? old : Object.assign(withCommentsOf(old, new YAMLSeq(document.schema)), { flow: true });
  const nodes: unknown[] = values.map(
    (value) => list.items.find((item) => isScalar(item) && item.value === value) ?? scalarFor(document, value),
  );
  remove(list, (item) => !nodes.includes(item));
  list.items = nodes;
  return list;
}

/** Takes items out of a map or list. Their comments stay where they stood, above the next item or at the end. */
export function remove(collection: YAMLMap | YAMLSeq, isUnwanted: (item: unknown) => boolean): void {
  const kept = [];
  let comments: string[] = [];
  for (const item of collection.items) {
    if (isUnwanted(item)) {
      comments.push(...commentsIn(item));
      continue;
    }
    const start = isPair(item) ? item.key : item;
    if (isNode(start) && comments.length > 0) {
      start.commentBefore = joined(...comments, start.commentBefore);
      comments = [];
    }
    kept.push(item);
  }
  collection.items = kept;
  collection.comment = joined(...comments, collection.comment);
}

function commentsIn(part: unknown): string[] {
  if (isPair(part)) return [part.key, part.value].flatMap(commentsIn);
  if (!isNode(part)) return [];
  const inner = isCollection(part) ? part.items.flatMap(commentsIn) : [];
  return [part.commentBefore, ...inner, part.comment].flatMap((comment) => comment || []);
}

const joined = (...comments: (string | null | undefined)[]) => comments.filter(Boolean).join("\n") || undefined;

function withCommentsOf<T extends object>(old: unknown, node: T): T {
  if (!isNode(old)) return node;
  const { comment, commentBefore, spaceBefore } = old;
  return Object.assign(node, { comment, commentBefore, spaceBefore, anchor: "anchor" in old ? old.anchor : undefined });
}
