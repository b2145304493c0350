import { expect, test } from "vitest";
import { capturedReports } from "../../../src/capture/captured.ts";
import { reportedFailure, thrownFailure } from "../../../src/capture/failure.ts";
import { USUAL_TOOLSET } from "../../../src/capture/toolset.ts";

async function judged(tool, text, { command, exitCode } = {}) {
  const failure = await reportedFailure({ id: "", tool, args: { command }, error: { text, exitCode } }, USUAL_TOOLSET);
  return failure && `${failure.severity} ${failure.kind} ${failure.type}`;
}

test.each([
  ["fetch", "timeout of 30000ms exceeded", "major harness TimeoutError"],
  ["fetch", "Request failed with status code 401", "major harness AuthenticationError"],
  ["fetch", "Request failed with status code 404", "minor harness NotFound"],
  ["fetch", "404 for https://example.com/timeout/401", "minor harness NotFound"],
  ["fetch", "TypeError: x is undefined at /a/b.js:12", "minor harness TypeError"],
  ["fetch", "no such file or directory", "minor harness FileNotFound"],
  ["fetch", "it broke 17 times", "minor harness Error"],
  ["fetch", "", "minor harness Error"],
  ["edit_file", "String to replace not found in file.\nString: timeout", "minor harness StringNotFound"],
  ["read_file", "File does not exist: timeout.ts", "minor model FileNotFound"],
  ["read_file", "EISDIR: illegal operation on a directory, read 'unauthorized'", "minor model WrongFileType"],
  ["fetch", "The user doesn't want to proceed with this tool use.", undefined],
  ["fetch", "[Request interrupted by user for tool use]", undefined],
])("%s saying %j", async (tool, text, expected) => expect(await judged(tool, text)).toBe(expected));

test.each([
  "Issue #401 not found",
  "syntax error at line 401",
  "Unknown parameter: timeout",
  "timeout must be a positive number",
  "column timeout does not exist",
  "Cannot read properties of undefined (reading 'timeout')",
  "No page is titled Authentication",
  "Row 408 has 504 columns",
])("%j is minor", async (text) => expect(await judged("query", text)).toMatch(/^minor/));

test.each([
  ["not authenticated", "AuthenticationError"],
  ["invalid_auth", "AuthenticationError"],
  ['{\n  "ok": false,\n  "error": "token_revoked"\n}', "AuthenticationError"],
  ["Your session has expired", "AuthenticationError"],
  ["Error: 401", "AuthenticationError"],
  ["ExpiredToken: the request was refused", "AuthenticationError"],
  ["HTTP 408", "TimeoutError"],
  ["HTTP/1.1 408", "TimeoutError"],
  ["connect ETIMEDOUT 10.0.0.1:443", "TimeoutError"],
  ["Timeout 30000ms exceeded.", "TimeoutError"],
  ["Error: timeout", "TimeoutError"],
])("%j is major", async (text, type) => expect(await judged("query", text)).toBe(`major harness ${type}`));

const EXPIRED = "An error occurred (ExpiredToken) when calling the ListBuckets operation";

test.each([
  ["jq .", 127, "/bin/bash: line 1: jq: command not found", "minor harness CommandNotFound: jq"],
  ["echo x && rg y", 127, "x\nzsh:1: command not found: rg\n", "minor harness CommandNotFound: rg"],
  ["npm test", 127, "> vitest\n\nsh: 1: vitest: not found\n", "minor harness CommandNotFound: vitest"],
  ["./run", 127, "/usr/bin/env: ‘python’: No such file or directory", "minor harness CommandNotFound: python"],
  ["cd a && /opt/7/bin/go vet 2>/dev/null", 127, "", "minor harness CommandNotFound: go"],
  ["cd web && CI=1 npm ci", undefined, "Command timed out after 2m", "major harness TimeoutError: npm"],
  ["echo go; timeout 900 terraform apply", undefined, "Command timed out", "major harness TimeoutError: terraform"],
  ["./scripts/deploy.sh prod", undefined, "Command timed out", "major harness TimeoutError: deploy.sh"],
  ["while true; do :; done", undefined, "Command timed out", "major harness TimeoutError"],
  ["aws s3 ls", 255, EXPIRED, "major harness AuthenticationError: aws"],
  ["git add . && git push", 128, "fatal: Authentication failed for 'x'", "major harness AuthenticationError: git"],
  ["gh pr list", 4, "To get started, please run:  gh auth login", "major harness AuthenticationError: gh"],
  ["aws s3 ls s3://absent", 254, "An error occurred (NoSuchBucket)", undefined],
  ["npm test", 1, EXPIRED, undefined],
  ["pytest && aws s3 ls", 1, EXPIRED, undefined],
  ["./check.sh", 255, EXPIRED, undefined],
  ["docker run app pytest", 1, EXPIRED, undefined],
  ["kubectl exec app -- ./check", 1, EXPIRED, undefined],
  ["git commit -m 'Handle ExpiredToken' && git push", 1, "[main 1] Handle ExpiredToken\n! [rejected]", undefined],
  ["make", 1, "401 Unauthorized: timed out, command not found", undefined],
])("`%s` exiting %s", async (command, exitCode, text, expected) =>
  expect(await judged("bash", text, { command, exitCode })).toBe(expected),
);

test("a thrown error is typed by its name or its class, and control flow is none", () => {
  class QuotaError extends Error {}
  expect(thrownFailure(new QuotaError("x"))).toMatchObject({ type: "QuotaError", severity: "major" });
  expect(thrownFailure(new DOMException("late", "TimeoutError")).type).toBe("TimeoutError");
  expect(thrownFailure("plain text").type).toBe("Error");
  for (const name of ["GraphInterrupt", "ParentCommand", "AbortError", "CancelledError"]) {
    expect(thrownFailure(Object.assign(new Error(), { name }))).toBeUndefined();
  }
});

test("long arguments are masked and cut, and stay JSON", () => {
  const args = { path: "a.txt", content: `${"x ".repeat(190)}ghp_${"a".repeat(36)} ${"y".repeat(9000)}` };
  const [{ detail }] = capturedReports({ tool: "write", args }, undefined, thrownFailure(new Error("full")));
  expect(detail.length).toBeLessThanOrEqual(600);
  expect(JSON.parse(detail)).toMatchObject({ path: "a.txt", error: "full" });
  expect(detail).not.toContain("ghp_");
});
