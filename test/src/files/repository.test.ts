import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { repositoryOf } from "../../../src/files/repository.ts";
import { git, newRepository, newWorktree } from "../../support/git.ts";

const top = realpathSync(mkdtempSync(join(tmpdir(), "friction-repository-")));
afterAll(() => rmSync(top, { recursive: true }));
const at = (path: string) => join(top, path);
const app = newRepository(at("clientA/app"));

test("a folder, a link to it and a worktree are in one repository", () => {
  mkdirSync(join(app, "src"));
  symlinkSync(join(app, "src"), at("shortcut"));
  const expected = { root: app, id: app, name: "app", branch: "main" };
  expect(repositoryOf(join(app, "src"))).toEqual(expected);
  expect(repositoryOf(at("shortcut"))).toEqual(expected);
  const worktree = newWorktree(app, at("fix"));
  expect(repositoryOf(worktree)).toEqual({ ...expected, root: worktree, branch: "fix" });
  git(worktree, "checkout", "--detach");
  expect(repositoryOf(worktree).branch).toBeUndefined();
});

test("a clone, and a copy of a worktree, are repositories of their own", () => {
  git(top, "clone", app, "clientB/app");
  expect(repositoryOf(at("clientB/app"))).toMatchObject({ id: at("clientB/app"), name: "app" });
  cpSync(newWorktree(app, at("original")), at("copy"), { recursive: true });
  expect(repositoryOf(at("copy"))).toMatchObject({ id: at("copy"), name: "copy" });
});

test("the worktrees of a bare repository share it, in both usual layouts", () => {
  git(top, "clone", "--bare", app, "shop.git");
  expect(repositoryOf(newWorktree(at("shop.git"), at("one")))).toMatchObject({ id: at("shop.git"), name: "shop" });
  git(top, "clone", "--bare", app, "site/.bare");
  writeFileSync(at("site/.git"), "gitdir: ./.bare\n");
  expect(repositoryOf(newWorktree(at("site"), at("site/two")))).toMatchObject({ id: at("site"), name: "site" });
  expect(repositoryOf(at("site")).id).toBe(at("site"));
});

test("a submodule is one repository, in its own worktrees and in those around it", () => {
  const outer = newRepository(at("outer"));
  git(outer, "submodule", "add", app, "vendor/lib");
  git(outer, "commit", "--message=Add a library");
  git(newWorktree(outer, at("outer-fix")), "submodule", "update", "--init");
  const own = newWorktree(at("outer/vendor/lib"), at("lib-fix"));
  for (const folder of [at("outer/vendor/lib"), at("outer-fix/vendor/lib"), own]) {
    expect(repositoryOf(folder)).toMatchObject({ root: folder, id: at("outer/vendor/lib"), name: "lib" });
  }
});

test("a folder with no git, with a broken .git, or that is missing stands for itself", () => {
  mkdirSync(at("plain"));
  mkdirSync(at("broken"));
  writeFileSync(at("broken/.git"), "gitdir: \0nowhere");
  for (const name of ["plain", "broken", "missing"]) {
    expect(repositoryOf(at(name))).toEqual({ root: at(name), id: at(name), name });
  }
});
