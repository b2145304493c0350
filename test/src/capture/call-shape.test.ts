import fc from "fast-check";
import { expect, test } from "vitest";
import { capturedReports } from "../../../src/capture/captured.ts";
import { thrownFailure } from "../../../src/capture/failure.ts";

/** A plain word, which no masking would catch. */
const X = "swordfish";

const detailOf = (tool, args, error = "failed") =>
  capturedReports({ tool, args }, undefined, thrownFailure(new Error(error)))[0].detail;

test.each([
  "echo § > notes.txt",
  "echo -n '§' >> ~/.vault-token && ls",
  'cd app; printf "§" 2>/dev/null | sudo tee /etc/app.conf',
  "echo > notes.txt §",
  "(echo §; ls) > a",
  "cat > .env <<'EOF'\n§",
  "tee a.txt <<< §",
  '"§" | Out-File notes.txt',
  "sed -i '§' a.txt",
  "bash -lc 'echo § > a'",
  'ssh host "echo § > a"',
  "docker exec db echo § > a",
  "python3 -c § a.txt",
  "curl -s -d § https://x.test/a",
  "git commit -m § --no-verify",
  "tmux send-keys §",
  "playwright-cli type §",
])("the command %j is kept without its contents", (form) => {
  const contents = form.includes("sed") ? `s/a/${X}/` : X;
  expect(JSON.parse(detailOf("Bash", { command: form.replace("§", contents) })).command).toBe(
    form.replace(/["']§["']|§/, "[omitted]"),
  );
});

test.each(
  [
    `x=$(echo ${X} > a)`,
    `export V='${X}' && echo "$V" > a`,
    `jq '.a = "${X}"' a.json > b.json`,
    `adb shell input text ${X}`,
    `agent-browser fill @e1 ${X}`,
    `redis-cli set greeting ${X}`,
    `echo $(cat a | head) ${X} > b`,
    `echo "never closed ${X}`,
    `echo 'one\n${X}' > a`,
    `echo one \\\n ${X} > a`,
    `sh -c "echo \\"${X}\\" > a"`,
    `bash -c 'cat > a <<EOF\n${X}\nEOF'`,
    `cat <<-A > a; cat <<B > b\none\nA\n${X}\nB`,
    `curl --data-raw=${X} https://x.test`,
    `perl -pi -e 's/a/${X}/' a`,
    ["bash", "-lc", `echo '${X}' > a`],
    ["sed", "-i", `s/a/${X}/`, "a"],
  ].map((command) => [command]),
)("nothing of what %j writes is kept", (command) => {
  expect(detailOf("Bash", { command })).not.toContain(X);
});

test.each(["cat src/a.ts | head -20", "grep -rn 'foo bar' src 2>&1", "sed -n '1,20p' a.ts", "ls -d a && git log -3"])(
  "%j is kept as it is",
  (command) => expect(JSON.parse(detailOf("Bash", { command })).command).toBe(command),
);

test.each([
  ["Write", { file_path: "a.txt", content: "§" }],
  ["Edit", { file_path: "a.txt", old_string: "§", new_string: "§", replace_all: true }],
  ["MultiEdit", { file_path: "a.txt", edits: [{ oldText: "§", newText: "§" }] }],
  ["str_replace_editor", { command: "create", path: "a.txt", file_text: "§" }],
  ["write_stdin", { session_id: 3, chars: "§" }],
  ["mcp__playwright__browser_type", { element: "Sign-in box", ref: "e12", text: "§" }],
  ["mcp__playwright__browser_fill_form", { fields: [{ name: "User", type: "textbox", value: "§" }] }],
  ["computer", { action: "type", text: "§" }],
  ["save_note", { whatever: "§" }],
  ["http", { url: "https://x.test/a", method: "POST", body: { user: "§" } }],
  ["python", { code: 'open("a.txt", "w").write("§")' }],
])("a call of %s keeps its shape and not its contents", (tool, args) => {
  const filled = (text) => JSON.parse(JSON.stringify(args).replaceAll("§", text));
  expect(JSON.parse(detailOf(tool, filled(X)))).toEqual({ error: "failed", ...filled("[omitted]") });
});

test("a patch is not kept, whatever its field is called", () => {
  const patch = `*** Begin Patch\n*** Add File: a\n+${X}\n*** End Patch`;
  for (const args of [{ command: patch }, { input: patch }, patch])
    expect(detailOf("apply_patch", args)).not.toContain(X);
});

test("a call that only reads keeps its arguments", () => {
  const args = { pattern: "TODO", path: "src", query: "how to build", limit: 5 };
  expect(JSON.parse(detailOf("Grep", args))).toEqual({ error: "failed", ...args });
});

test.each([
  [`one ${X}\n  two ${X}`, `Not found.\nString: one ${X}\n  two ${X}`, "Not found.\nString: [omitted]\n  [omitted]"],
  [`say "${X}"`, `fill("say \\"${X}\\"") timed out`, 'fill("[omitted]") timed out'],
  [`${X} `.repeat(9), `bad text: ${X} ${X} sw...`, "bad text: [omitted]..."],
])("an error that quotes the contents %j is kept without them", (old_string, error, kept) => {
  expect(JSON.parse(detailOf("Edit", { old_string }, error)).error).toBe(kept);
});

test("arguments of any size, depth or kind give a short detail that is JSON", () => {
  const circle = { count: 1n };
  circle.self = circle;
  const deep = JSON.parse(`${"[".repeat(50_000)}${"]".repeat(50_000)}`);
  const wide = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`field${index}`, "token=a"]));
  for (const args of [Array(1_600_000).fill("token=a"), deep, circle, wide]) {
    const detail = detailOf("Search", args);
    expect(detail.length).toBeLessThanOrEqual(600);
    expect(JSON.parse(detail).error).toBe("failed");
    expect(detail).not.toContain("token=a");
  }
  const argumentsOf = fc.oneof(
    fc.anything(),
    fc.record({ command: fc.string({ unit: fc.constantFrom(..."'\"\\$()<|\n ", "echo ") }) }),
  );
  fc.assert(
    fc.property(argumentsOf, (args) => void JSON.parse(detailOf("Bash", args))),
    { seed: 5, numRuns: 500 },
  );
});

test("a browser agent's instruction is not kept, but an action of one word is", () => {
  expect(detailOf("mcp__web__act", { action: `type ${X} into the field` })).not.toContain(X);
  expect(detailOf("mcp__web__browse", { task: `log in with ${X}` })).not.toContain(X);
  expect(JSON.parse(detailOf("computer", { action: "type", text: X }))).toMatchObject({ action: "type" });
});

test.each([
  ["vault kv put apps/shop", "v="],
  ["kubectl create configmap app", "--from-literal=v="],
])("%s is kept without the pair that it stores", (command, name) => {
  expect(JSON.parse(detailOf("Bash", { command: `${command} ${name}${X}` })).command).toBe(`${command} [omitted]`);
});
