import fc from "fast-check";
import { expect, test } from "vitest";
import { classifyShell } from "../../../src/capture/shell.ts";

const ORDINARY = `git status|git diff --stat|git grep -n TODO|git ls-files|git cat-file -p HEAD|git commit -m "cat; ls"
npm test|npm ls --depth=0|pnpm run find|npx vitest run test/grep.test.ts|pytest -k head|go test ./...|cargo tree
make -j8 ls|pip install tree-sitter|./scripts/find --all|docker compose logs --tail 50`.split(/[|\n]/);
const WRAPPERS = [
  (command) => command,
  (command) => `cd /srv/app && ${command}`,
  (command) => `cd "my app"; ${command}`,
  (command) => `CI=1 PAGER=cat ${command} 2>&1 | tail -20`,
  (command) => `sudo -u cat env -u ls A=1 ${command}`,
  (command) => `time nice -n 10 nohup ${command} && ls`,
  (command) => `mise exec node@20 -- ${command}`,
  (command) => `/bin/bash -lc '${command}'`,
  (command) => `bash -euo pipefail -c 'cd x && command ${command}'`,
];

test("ordinary work is never friction, however it is wrapped", async () => {
  const lines = ORDINARY.flatMap((command) => WRAPPERS.map((wrap) => wrap(command)));
  expect(lines.length).toBeGreaterThanOrEqual(127);
  for (const line of lines) expect(await classifyShell(line), line).toBeUndefined();
});

test.each([
  ["ls -la", "ls", "list_dir"],
  ["cat README.md", "cat", "read_file"],
  ["grep -rn x src", "grep", "search_files"],
  ["/usr/bin/find . -name x", "find", "find_files"],
  ["tail -n 5 log", "tail", "read_file"],
  ["cat f | grep x", "cat", "read_file"],
  ["echo hi > f", "echo", "write_file"],
  ["printf x 1>> f", "printf", "write_file"],
  ["cat a 2> errors", "cat", "read_file"],
  ["cat a > /dev/null", "cat", "read_file"],
  ["sed -Ei.bak s/a/b/ f", "sed", "edit_file"],
  ["sed --in-place s/a/b/ f", "sed", "edit_file"],
  ["awk -i inplace 1 f", "awk", "edit_file"],
  ["tee out", "tee", "write_file"],
])("%s names its tool in every wrapper", async (command, program, job) => {
  for (const wrap of WRAPPERS) expect(await classifyShell(wrap(command)), wrap(command)).toEqual({ program, job });
});

test("a heredoc's text is not read as commands, and a list is a program's arguments", async () => {
  expect(await classifyShell("cat > f <<'EOF'\nit's (\nEOF")).toEqual({ program: "cat", job: "write_file" });
  expect(await classifyShell("python3 - <<EOF\ncat x\nEOF")).toBeUndefined();
  expect(await classifyShell(["bash", "-lc", "rg x"])).toEqual({ program: "rg", job: "search_files" });
  expect(await classifyShell(["echo", "a", ">", "b"])).toBeUndefined();
});

test.each([
  "cat dump.sql | psql",
  "cat dump.sql | grep -v x | sudo psql",
  "tail -f app.log",
  "tail -n 5 -F app.log",
  "head -n 5 a > b",
  "grep -l x . | xargs rm",
  "find . -name x -delete",
  "find . -exec wc {} +",
  "echo hi",
  "echo hi >&2",
  "echo hi > /dev/stderr",
  "echo hi 2> f",
  'echo "a > b"',
  "sed -n 1p f",
  "sed -e'/i/d' f",
  "awk 1 inplace",
  "command -v rg",
  "rg --version",
  "cat <<EOF | psql\nselect 1\nEOF",
  "cd x || ls",
  "bash ls.sh",
  "mise exec ls",
  "cat 'unclosed",
  "for f in *; do cat $f; done",
  "constructor ls",
])("%j is left alone", async (line) => expect(await classifyShell(line)).toBeUndefined());

test("any text is classified without a throw or a hang", async () => {
  const syntax =
    "cat ls sudo env sh -c mise exec -- cd && || | ; & > << <<< EOF ' \" ` $( } ${ (( ) [[ \\ \n # if then".split(" ");
  const lines = fc.array(fc.oneof(fc.constantFrom(...syntax, " "), fc.string({ unit: "binary", maxLength: 3 })), {
    maxLength: 40,
  });
  await fc.assert(
    fc.asyncProperty(lines, fc.constantFrom("", " "), async (parts, gap) => {
      expect(["undefined", "object"]).toContain(typeof (await classifyShell(`cat ${parts.join(gap)}`)));
      await classifyShell(parts);
    }),
    { seed: 4, numRuns: 3000 },
  );
  for (const opener of ["(", "$(", "${a:-", "$((", "{ ", "if ", "[[ ! ", "sudo ", '"$(', "`", "sh -c ", "a["]) {
    await expect(classifyShell(`${opener.repeat(30_000)} git cat`), opener).resolves.toBeUndefined();
  }
});
