import { createHash } from "node:crypto";

/** 24 hex digits that stand for these texts. */
export const digest = (...texts: string[]): string =>
  createHash("sha256").update(texts.join("\0")).digest("hex").slice(0, 24);
