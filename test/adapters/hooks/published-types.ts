// Compiled by .ci/check-hook-types, which fetches the declarations, and never run.
import type {
  HookJSONOutput,
  PostToolBatchHookInput,
  PostToolUseFailureHookInput,
  PostToolUseHookInput,
  SessionStartHookInput,
  UserPromptSubmitHookInput,
} from "../../../.build/harness-types/claude-code/sdk.js";
import type * as Gemini from "../../../.build/harness-types/gemini/dist/src/hooks/types.js";
import type { HookOutput } from "../../../adapters/hooks/harness.ts";
import { claude, gemini } from "./payloads.ts";

claude.start("compact") satisfies SessionStartHookInput;
claude.prompt() satisfies UserPromptSubmitHookInput;
claude.refused("Edit", {}, "No") satisfies PostToolBatchHookInput;
claude.used("Bash", {}) satisfies PostToolUseHookInput;
claude.failed("Bash", {}, "Exit code 1") satisfies PostToolUseFailureHookInput;

/** A field that the SDK has renamed would otherwise pass as an extra one. */
type Extra = Exclude<keyof ReturnType<typeof claude.failed>, keyof PostToolUseFailureHookInput>;
null as Extra satisfies never;

declare const output: Extract<HookOutput, { hookSpecificOutput: unknown }>["hookSpecificOutput"];
({ hookSpecificOutput: { ...output, hookEventName: "SessionStart" } }) satisfies HookJSONOutput;
({ hookSpecificOutput: { ...output, hookEventName: "UserPromptSubmit" } }) satisfies HookJSONOutput;

declare const trigger: Gemini.PreCompressTrigger;
gemini.prompt() satisfies Gemini.BeforeAgentInput;
gemini.compress(trigger) satisfies Gemini.PreCompressInput;
gemini.used("run_shell_command", {}) satisfies Gemini.AfterToolInput;
({ hookSpecificOutput: { ...output, hookEventName: "SessionStart" } }) satisfies Gemini.SessionStartOutput;
({ hookSpecificOutput: { ...output, hookEventName: "BeforeAgent" } }) satisfies Gemini.BeforeAgentOutput;

// @ts-expect-error As below.
gemini.prompt() satisfies Gemini.AfterToolInput;
// @ts-expect-error Shows that the types were found, and are not `any`.
claude.start("reboot") satisfies SessionStartHookInput;
