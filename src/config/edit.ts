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
import { type Document, isMap, isNode, isScalar, isSeq, parseDocument, type Tags, YAMLMap, YAMLSeq } from "yaml";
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
      if (value === null) section.delete(key);
      else section.set(key, withCommentsOf(old, nodeFor(document, value, old)));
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

function nodeFor(document: Document, value: Scalar | Scalar[], old: unknown) {
  const scalar = (one: Scalar) => document.createNode(typeof one === "number" ? String(one) : one);
  if (!Array.isArray(value)) return scalar(value);
  const list = new YAMLSeq(document.schema);
  const kept = isSeq(old) ? old.items : [];
  list.flow = !isSeq(old) || old.flow || value.length === 0;
  list.items = value.map((one) => kept.find((item) => isScalar(item) && item.value === one) ?? scalar(one));
  return list;
}

function withCommentsOf<T extends object>(old: unknown, node: T): T {
  if (!isNode(old)) return node;
  const { comment, commentBefore, spaceBefore } = old;
  return Object.assign(node, { comment, commentBefore, spaceBefore, anchor: "anchor" in old ? old.anchor : undefined });
}
