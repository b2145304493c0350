import type { Happening } from "../../src/capture/observe.ts";
import type { Call, Toolset } from "../../src/capture/toolset.ts";
import { attempt } from "../../src/errors.ts";

export const HARNESS_NAMES = ["claude-code", "codex", "gemini", "opencode"] as const;
export type HarnessName = (typeof HARNESS_NAMES)[number];

/** The event with which `doctor` tries a hook, and its answer. */
export const PING = "FrictionPing";

export type Fields = Record<string, unknown>;

/** How one harness talks to its hooks, and what it writes down. */
export interface Harness {
  /** What it calls itself to an MCP server. */
  mcpClient: RegExp;
  toolset: Toolset;
  /** The events that we listen to, and what each says has happened. */
  events: Record<string, (payload: Fields) => Happening | undefined>;
  /** The output that gets text to the model, where `additionalContext` would not. */
  tell?(text: string, payload: Fields): HookOutput | undefined;
  /** Makes a reader for one of its transcripts. */
  transcriptReader?(): TranscriptReader;
  /** Its hooks miss failures, so each of them also reads what the transcript has gained. */
  needsTranscript?: boolean;
}

export type HookOutput =
  { hookSpecificOutput: { hookEventName: string; additionalContext: string } } | { decision: "block"; reason: string };

/** Takes each record in turn, and gives the calls that it completes. */
export type TranscriptReader = (record: Fields) => PastCall[];

export interface PastCall extends Call {
  time: number;
  sessionId: string;
  /** Each is "" where the transcript doesn't say. */
  cwd: string;
  branch: string;
}

export const fieldsOf = (value: unknown): Fields => (typeof value === "object" && value ? (value as Fields) : {});
/** Text that is not JSON has no fields. */
export const fieldsIn = (json: string): Fields => fieldsOf(attempt(() => JSON.parse(json)));
export const textOf = (value: unknown): string => (typeof value === "string" ? value : "");
export const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);

/** A message's content, which is text or a list of blocks. */
export const contentOf = (value: unknown): string =>
  Array.isArray(value) ? value.map((block) => textOf(fieldsOf(block).text)).join("\n") : textOf(value);

/** The call that a hook's payload names. */
export const callIn = ({ tool_use_id, tool_name, tool_input }: Fields): Call => ({
  id: textOf(tool_use_id),
  tool: textOf(tool_name),
  args: tool_input,
});
