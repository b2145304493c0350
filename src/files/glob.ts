import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { join, parse, sep } from "node:path";
import { codeOf } from "../errors.ts";

export interface Match {
  found: string;
  /** What the wildcards stood for, which a glob library doesn't tell. */
  matched: string;
}

export const isGlob = (pattern: string): boolean => /[*?]/.test(pattern);

/** A plain path stands for itself, there or not. In a glob, `*` and `?` stay within a name and `**` spans folders. */
export function expand(pattern: string): Match[] {
  if (!isGlob(pattern)) return [{ found: pattern, matched: "" }];
  const { root } = parse(pattern);
  return walk(root, pattern.slice(root.length).split(sep), []);
}

function walk(path: string, [part, ...rest]: string[], matched: string[]): Match[] {
  if (part === undefined) return mayExist(path) ? [{ found: path, matched: matched.join("/") }] : [];
  if (!isGlob(part)) return walk(join(path, part), rest, matched);
  const listed = childrenOf(path);
  // The folder stands for what it may hide, and reading it gives the error to show.
  if (!listed) return [{ found: path, matched: matched.join("/") }];
  const children = listed.filter(({ name }) => !name.startsWith(".") || part.startsWith("."));
  if (part === "**") {
    const folders = children.filter((child) => child.isDirectory() && child.name !== "node_modules");
    const deeper = folders.flatMap(({ name }) => walk(join(path, name), [part, ...rest], [...matched, name]));
    return [...walk(path, rest, matched), ...deeper];
  }
  const source = part
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replace(/\*+|\?/g, (wild) => (wild === "?" ? "(.)" : "(.*)"));
  const wildcard = new RegExp(`^${source}$`);
  return children.flatMap(({ name }) => {
    const captured = name.endsWith(".archive.jsonl") ? null : wildcard.exec(name);
    return captured ? walk(join(path, name), rest, [...matched, captured.slice(1).join("")].filter(Boolean)) : [];
  });
}

const isDenied = (error: unknown) => codeOf(error) === "EACCES" || codeOf(error) === "EPERM";

/** Unlike `existsSync`, true where a folder that we may not enter keeps us from knowing. */
export function mayExist(path: string): boolean {
  try {
    return existsSync(path) || statSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    return isDenied(error);
  }
}

/** Undefined for a folder that is not ours to list. */
export function childrenOf(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    return isDenied(error) ? undefined : [];
  }
}
