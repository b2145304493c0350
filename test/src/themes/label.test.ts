import fc from "fast-check";
import { expect, test } from "vitest";
import { clipCodePoints } from "../../../src/text/clip.ts";
import * as label from "../../../src/themes/label.ts";

const labelOf = (...texts) => label.labelOf(texts).label;

test("quotes the clause that the texts share", () => {
  const label = labelOf(
    "While preparing the quarterly release notes, the sandbox blocks the docker socket; I asked the operator",
    "Building an image → no docker socket is mounted in this particular sandbox, so I gave up",
  );
  expect(["the sandbox blocks the docker socket", "no docker socket is mounted in this particular sandbox"]).toContain(
    label,
  );
});

test("works without spaces, and drops a full stop", () => {
  expect(labelOf("数据库连接超时，只好重试", "今天又遇到问题，数据库连接超时")).toBe("数据库连接超时");
  expect(labelOf("Screenshots are blank.")).toBe("Screenshots are blank");
});

test.each([
  ["ENG-431: the signer rejects the keystore", "the signer rejects the keystore"],
  ["[OPS-12] the signer rejects the keystore (#77)", "the signer rejects the keystore"],
  ["OPS-12 named the wrong keystore", "A ticket named the wrong keystore"],
  ["PR #563 merged without its fix", "PR merged without its fix"],
  ["the signer rejects the keystore in acme/app#9", "the signer rejects the keystore"],
  ["UTF-8 names break SHA-256 sums", "UTF-8 names break SHA-256 sums"],
])("%j has no ticket number in its label", (summary, expected) => {
  expect(labelOf(summary)).toBe(expected);
});

test("leaves no quote mark or bracket open", () => {
  const closed = "It said 'lockfile checksum mismatch, try later'";
  expect(labelOf(closed, closed)).toBe(closed);
  const quoting = "It said 'lockfile checksum mismatch, try later";
  expect(labelOf(quoting, quoting)).toBe("It said lockfile checksum mismatch");
  const bracketing = "linter rejects snapshot(s) today";
  expect(labelOf(bracketing, bracketing)).toBe("linter rejects snapshot");
});

test("a text without words is its own label", () => {
  expect(labelOf("404")).toBe("404");
});

test("a label is one line", () => {
  const text = fc.oneof(fc.string({ unit: "binary", maxLength: 200, size: "max" }), fc.lorem({ maxCount: 20 }));
  const property = fc.property(
    fc.array(text, { minLength: 1 }),
    (texts) => void expect(labelOf(...texts)).not.toMatch(/[\n\r]/),
  );
  fc.assert(property, { seed: 1 });
});

test("a label from a cut summary has only whole words", () => {
  const property = fc.property(fc.array(fc.lorem({ maxCount: 1 }), { minLength: 80, maxLength: 90 }), (words) => {
    const shown = labelOf(clipCodePoints(words.join(" "), 200)).replace(/ …$/, "");
    expect(words).toEqual(expect.arrayContaining(shown.split(" ")));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a label names the fault, not the task that met it or what was done next", () => {
  const texts = [
    "running the nightly release build on a clean checkout → signer rejects the keystore; had to sign the release build by hand",
    "running the nightly release build on a clean checkout → keystore rejected by signer",
  ];
  expect(labelOf(...texts)).toMatch(/^signer rejects the keystore|^keystore rejected by signer/);
});

test("a label starts and ends where a statement can", () => {
  const long =
    "the release signer silently overwrites the shared keystore alias for every later build on the same runner image";
  expect(labelOf(long, long)).toBe("the release signer silently overwrites the shared keystore alias");
  const joined = "brief said 'stay put, do not fork' yet the worker forked a nested shell";
  expect(labelOf(joined, "worker forked a nested shell again and again")).toMatch(/^(the )?worker forked/);
});

test("a heading before a colon is not the label", () => {
  const texts = ["Nightly tenant import: csv parser drops quoted rows", "Nightly tenant import: quoted rows vanish"];
  expect(labelOf(...texts)).toBe("csv parser drops quoted rows");
});

test.each([
  [
    "`make verify` runs `test:unit`, which lists seven packages and leaves out the eighth. Add it to the list by hand.",
    "`make verify` runs `test:unit`, which lists seven packages and leaves out the eighth",
  ],
  [
    "the expected dist/signer binary was absent during the probe; use cargo run or build the signer binary before probing",
    "the expected dist/signer binary was absent during the probe",
  ],
  [
    "tidying the release notes → the formatter follows linked folders and rewrites other projects. Pass it one folder.",
    "the formatter follows linked folders and rewrites other projects",
  ],
  [
    "k12.034 found that **the signer silently drops `alias`.** Its option is named `keyAlias`, as the upstream guide says.",
    "the signer silently drops `alias`",
  ],
  ["the glob src/**/a and lib/**/b is slow", "the glob src/**/a and lib/**/b is slow"],
])("the label of %j alone is its whole complaint", (summary, expected) => {
  expect(labelOf(summary)).toBe(expected);
});
