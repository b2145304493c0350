import type { Harness, HarnessName } from "./harness.ts";
import { claudeCode } from "./harnesses/claude-code.ts";
import { codex } from "./harnesses/codex.ts";
import { gemini } from "./harnesses/gemini.ts";
import { opencode } from "./harnesses/opencode.ts";

export const HARNESSES: Record<HarnessName, Harness> = { "claude-code": claudeCode, codex, gemini, opencode };
