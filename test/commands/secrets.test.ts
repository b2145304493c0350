import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openProduct } from "../support/core.ts";
import { line, makeHome } from "../support/home.ts";

/** All that the files in a folder hold. */
const textIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((found) => found.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), "utf8"))
    .join("\n");

test("a reason is masked before a preview stores it", async () => {
  const home = makeHome();
  home.append(line("a first wall"), line("a second wall"));
  const { say } = await openProduct(home);
  const { buttons } = await say("resolve a reason:the password is swordfish");
  expect(textIn(home.paths.state)).toContain("the password is [redacted]");
  await say(Object.values(buttons)[0]);
  expect(home.entries()[0].resolved_reason).toBe("the password is [redacted]");
  expect(textIn(home.dir)).not.toContain("swordfish");
});
