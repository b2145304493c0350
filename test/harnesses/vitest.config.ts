import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/harnesses/*.harness.ts"],
    globalSetup: "test/support/build.ts",
    fileParallelism: false,
    testTimeout: 400_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 50 } },
  },
});
