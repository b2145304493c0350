import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { parse } from "yaml";
import { FrictionError, fileError, messageOf } from "../errors.ts";
import { firstLine } from "../text/clip.ts";

/** As written: mask its text before showing it. */
export interface Lesson {
  path: string;
  title: string;
  keywords: string[];
  patterns: string[];
  /** Its first paragraph, which states the rule. */
  rule: string;
  /** The earliest time that its file tells of. */
  written: number;
}

const LESSON_LIMIT = 256 * 1024;
const FRONT_MATTER = /^---[ \t]*\n(.*?)^---[ \t]*$/ms;
const IN_FORCE = ["active", "automated"];
const RETIRED = ["deprecated", "archived"];

/** The files with this ending under each path, or the path itself if it is a file. What can't be read is a problem. */
export async function filesIn(paths: readonly string[], ending: string, setting: string, problems: string[]) {
  const files = new Set<string>();
  for (const path of paths) {
    try {
      const names = (await stat(path)).isDirectory() ? await readdir(path, { recursive: true }) : undefined;
      const found = names?.filter((name) => name.toLowerCase().endsWith(ending) && !/(^|[\\/])\./.test(name));
      for (const file of found?.sort().map((name) => join(path, name)) ?? [path]) files.add(file);
    } catch (error) {
      problems.push(`${setting}: ${fileError("read", path, error).message}`);
    }
  }
  return [...files];
}

/** The lessons in force. A file that can't be used is named in `problems`, and the rest are still read. */
export async function readLessons(dirs: readonly string[], problems: string[]): Promise<Lesson[]> {
  const lessons: Lesson[] = [];
  for (const path of await filesIn(dirs, ".md", "lessons.dirs", problems)) {
    try {
      const stats = await stat(path);
      if (!stats.isFile()) continue;
      if (stats.size > LESSON_LIMIT) throw new FrictionError(`${path} is larger than a lesson's limit of 256 KiB.`);
      const lesson = parseLesson(new TextDecoder().decode(await readFile(path)), path);
      // Some file systems keep no time of birth, and give 0.
      if (lesson) lessons.push({ ...lesson, written: Math.min(stats.birthtimeMs || Infinity, stats.mtimeMs) });
    } catch (error) {
      problems.push(fileError("read", path, error).message);
    }
  }
  return lessons;
}

/** Undefined for a retired lesson, and for Markdown with no front matter, such as a README. */
export function parseLesson(written: string, path: string): Omit<Lesson, "written"> | undefined {
  if (written.includes("\0")) throw new FrictionError(`${path} is not UTF-8. Save the lesson in that encoding.`);
  const text = written.replace(/\r\n?/g, "\n").trimStart();
  if (!text.startsWith("---")) return undefined;
  const bad = (cause: string) => new FrictionError(`${path} has bad front matter: ${cause}.`);
  const found = FRONT_MATTER.exec(text);
  if (found?.index !== 0) throw bad('it must start and end with a line of "---"');

  let front: unknown;
  try {
    // The opening line is kept, so that an error's line number is the file's.
    front = parse(`\n${found[1]}`, { schema: "failsafe", logLevel: "error" });
  } catch (error) {
    throw bad(firstLine(messageOf(error)).replace(/:$/, ""));
  }
  const mapping = (value: unknown, name: string) => {
    if (value && (typeof value !== "object" || Array.isArray(value))) throw bad(`${name} must be keys with values`);
    return (value || {}) as Record<string, unknown>;
  };
  const { match, status: given } = mapping(front, "it");
  const status = String(given || "active").toLowerCase();
  if (RETIRED.includes(status)) return undefined;
  if (!IN_FORCE.includes(status)) throw bad(`status must be one of ${[...IN_FORCE, ...RETIRED].join(", ")}`);
  const texts = (name: string) => {
    const values = [mapping(match, "match")[name] || []].flat();
    if (values.some((value) => typeof value !== "string")) throw bad(`match.${name} must be a list of texts`);
    return (values as string[]).filter((value) => value.trim() !== "");
  };

  const body = text.slice(found[0].length).replace(/^```.*?^```/gms, "");
  const heading = /^#{1,6}[^\S\n]+(.*)$/gm;
  return {
    path,
    title: heading.exec(body)?.[1]?.replace(/\s+/g, " ").trim() || basename(path, ".md"),
    keywords: texts("keywords"),
    patterns: texts("patterns"),
    rule: body.replace(heading, "").trim().split("\n\n", 1)[0] ?? "",
  };
}
