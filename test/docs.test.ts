import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { AGENT_TOOLS } from "../commands/agent/tools.ts";
import { FILTERS } from "../commands/filters.ts";
import { formOf } from "../commands/help.ts";
import { COMMANDS } from "../commands/table.ts";
import manifest from "../package.json" with { type: "json" };
import { STATES } from "../src/backlog/filter.ts";
import { MARK_NAMES, TESTS } from "../src/backlog/filter-table.ts";
import { SORTS } from "../src/backlog/rank.ts";
import { DEFAULTS } from "../src/config/defaults.ts";
import { parseConfig } from "../src/config/parse.ts";
import { PLATFORMS } from "../src/config/platforms.ts";
import { KNOWN_KEYS } from "../src/config/schema.ts";
import { PLACE_ROWS } from "../src/ledger/place.ts";
import { makeHome, put } from "./support/home.ts";
import { serveHttp } from "./support/http.ts";
import { builtCommand, friction, launch, start } from "./support/process.ts";

const filesIn = (folders, ending) =>
  folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => ending.test(name))
      .map((name) => join(folder, name)),
  );
const DOCS = filesIn(["docs"], /\.md$/);
const PAGES = ["README.md", "CONTRIBUTING.md", ...DOCS];
const CODE = filesIn(["src", "commands", "adapters", "bin"], /\.(tsx?|js)$/);

const read = (page) => readFileSync(page, "utf8");
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const codeIn = (text) => found(text, /`([^`\n]+)`/g);
const sorted = (words) => [...new Set(words)].sort();

/** The fenced blocks of one language, without the indent of a list around them. */
function blocks(page, language) {
  const fences = read(page).matchAll(new RegExp(`^( *)\`\`\`${language}\\n([\\s\\S]*?)^\\1\`\`\``, "gm"));
  return [...fences].map(([, indent, body]) => body.replace(new RegExp(`^${indent}`, "gm"), ""));
}

const section = (page, title) => read(page).split(`\n## ${title}\n`)[1].split("\n#")[0];

/** The cells of each row of the table under a heading. */
const rows = (page, title) =>
  found(section(page, title), /^\|(.*)\|$/gm)
    .slice(2)
    .map((row) => row.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|")));

const namesIn = (page, title) => sorted(rows(page, title).flatMap(([cell]) => codeIn(cell)));

describe("the commands that a newcomer types", () => {
  /** Runs a page's `friction` lines in order in a new home, but for the demo, which runs until it is stopped. */
  async function run(page) {
    const home = makeHome();
    const lines = blocks(page, "sh").flatMap((block) => found(block, /^(friction(?! demo).*)/gm));
    put(home.path("PAPERCUTS.md"), "# Papercuts\n\n- 2026-03-01: the seed script hangs\n- 2026-03-02: lint is slow\n");
    put(home.path("run.sh"), `friction() { "${process.execPath}" "${builtCommand()}" "$@"; }\n${lines.join("\n")}\n`);
    const shell = launch("sh", ["-e", home.path("run.sh")], { env: home.env, cwd: home.dir });
    expect(await shell.exited, shell.stdout + shell.stderr).toBe(0);
    return shell.stdout;
  }

  it("work as the README gives them", async () => {
    expect(await run("README.md")).toMatch(
      /1 open signal.*⟦OPERATOR⟧ Hint.*bash -e.*Resolved 2 entries.*Reopened 2 entries.*hook claude-code.*slash_commands/s,
    );
  });

  it("work as the start page gives them", async () => {
    expect(await run("docs/start.md")).toMatch(/PAPERCUTS\.md.*3 open signals.*settings\.json/s);
  });

  it("include a demo that suggests a reply and a hint", async () => {
    const demo = start(makeHome(), ["demo"]);
    await expect.poll(() => demo.stdout, { timeout: 20_000 }).toMatch(/reply [\da-f]{8} .*hint [\da-f]{8} /s);
  });

  it("name only npm scripts that exist", () => {
    const named = PAGES.flatMap((page) => found(read(page), /\bnpm (?:run |(?=start|test))([\w:]+)/g));
    expect(Object.keys(manifest.scripts)).toEqual(expect.arrayContaining(sorted(named)));
  });
});

describe("the reference gives exactly the code's", () => {
  it("verbs, in their forms", () => {
    expect(namesIn("docs/commands.md", "Verbs")).toEqual(sorted(COMMANDS.map((verb) => formOf(verb, ""))));
  });

  it("shell commands", async () => {
    const listed = found((await friction(makeHome(), ["--help"])).stdout, /^ {2}([a-z]+) /gm);
    const others = listed.filter((name) => !COMMANDS.some((verb) => verb.name === name));
    expect(namesIn("docs/commands.md", "Shell commands")).toEqual(sorted(others));
  });

  it("filters and their values", () => {
    expect(namesIn("docs/commands.md", "Filters")).toEqual(sorted(FILTERS.map((name) => `${name}:`)));
    const choices = [
      ...Object.entries(TESTS).flatMap(([name, { takes }]) => (Array.isArray(takes) ? [[name, takes]] : [])),
      ["is", [...STATES, ...MARK_NAMES]],
      ["sort", Object.keys(SORTS)],
    ];
    const cells = new Map(rows("docs/commands.md", "Filters"));
    for (const [name, values] of choices) expect(sorted(codeIn(cells.get(`\`${name}:\``)))).toEqual(sorted(values));
  });

  it("settings and their defaults", () => {
    const keys = KNOWN_KEYS[""].flatMap((top) =>
      top === "agents" || top === "ledgers" ? top : KNOWN_KEYS[top].map((key) => `${top}.${key}`),
    );
    expect(namesIn("docs/configuration.md", "Keys")).toEqual(sorted(keys));
    for (const [names, given] of rows("docs/configuration.md", "Keys")) {
      for (const [top, key] of codeIn(names).map((name) => name.split("."))) {
        const actual = key ? DEFAULTS[top][key] : DEFAULTS[top];
        if (given === "") expect([undefined, "", [], {}], names).toContainEqual(actual);
        else expect(parseConfig(`${top}:\n  ${key}: ${codeIn(given)}`, names, "/home/user")[top][key]).toEqual(actual);
      }
    }
  });

  it("keys of a route's match", () => {
    const [sentence] = found(section("docs/alerts.md", "Routes"), /The keys are ([^.]+)/g);
    expect(sorted(codeIn(sentence))).toEqual(sorted(KNOWN_KEYS.match));
  });

  it("environment variables", () => {
    const ours = (files) => sorted(files.flatMap((file) => found(read(file), /\b(FRICTION_[A-Z_]*[A-Z])\b/g)));
    expect(ours(DOCS)).toEqual(ours(CODE));
    const ofPlatforms = Object.values(PLATFORMS).flatMap(({ variables }) => variables.flat());
    expect(namesIn("docs/configuration.md", "Other variables")).toEqual(expect.arrayContaining(ofPlatforms));
  });

  it("MCP tools and their arguments", () => {
    const forms = AGENT_TOOLS.map(({ name, schema }) => {
      const args = Object.entries(schema.shape).map(
        ([key, type]) => key + (type.safeParse(undefined).success ? "?" : ""),
      );
      return `${name}(${args.join(", ")})`;
    });
    expect(namesIn("docs/agents.md", "MCP tools")).toEqual(sorted(forms));
  });

  it("HTTP routes", async () => {
    const { paths } = (await (await serveHttp(makeHome())).call("GET", "/openapi.json")).body;
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      /^\/api\/friction(?!\/push)/.test(path)
        ? Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace("/api/friction", "") || "/"}`)
        : [],
    );
    expect(namesIn("docs/api.md", "Routes")).toEqual(sorted(routes));
  });

  it("fields for where an entry happened", () => {
    expect(namesIn("docs/ledger.md", "Line shapes")).toEqual(expect.arrayContaining(PLACE_ROWS.map(({ key }) => key)));
  });
});

it.each(PAGES.filter((page) => blocks(page, "yaml").length > 0))("%s has config examples that parse", (page) => {
  for (const example of blocks(page, "yaml")) expect(() => parseConfig(example, page, "/home/user")).not.toThrow();
});

describe("links", () => {
  const anchors = (path) =>
    found(read(path).replace(/^```[\s\S]*?^```/gm, ""), /^#+ (.*)/gm).map((title) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const isBroken = (link) => {
    const [path, anchor] = link.split("#");
    return !existsSync(path) || (anchor !== undefined && !anchors(path).includes(anchor));
  };
  const linksOf = (page) =>
    found(read(page), /\]\((?!https?:)([^)]+)\)/g).map((link) =>
      link.startsWith("#") ? page + link : join(dirname(page), link),
    );

  it.each([...PAGES, "CHANGELOG.md"])("in %s lead somewhere", (page) => {
    expect(linksOf(page).filter(isBroken)).toEqual([]);
  });

  it("from the code and the recipes lead somewhere", () => {
    const files = [...CODE, ...filesIn(["deploy", "skills", "agents"], /\./), "Dockerfile", "compose.yaml"];
    const links = files.flatMap((file) => found(read(file), /\b(docs\/[a-z-]+\.md(?:#[\w-]+)?)/g));
    expect(links).not.toEqual([]);
    expect(links.filter(isBroken)).toEqual([]);
  });

  it("from the README reach every page", () => {
    expect(linksOf("README.md")).toEqual(expect.arrayContaining(DOCS));
  });

  it("to the source name files that exist", () => {
    const paths = PAGES.flatMap((page) => found(read(page), /`((?:src|commands|adapters|bin|test)\/[\w./-]*)`/g));
    expect(paths).not.toEqual([]);
    expect(paths.filter(isBroken)).toEqual([]);
  });
});
