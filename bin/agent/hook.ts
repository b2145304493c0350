import { readSync } from "node:fs";
import { answerHook, type HookSurroundings } from "../../adapters/hooks/answer-hook.ts";
import { fieldsOf, HARNESS_NAMES, PING } from "../../adapters/hooks/harness.ts";
import { cachedAnswers } from "../../src/answers/cached-source.ts";
import { agentFrom } from "../../src/capture/agent.ts";
import { settingsFor } from "../../src/config/defaults.ts";
import { codeOf, FrictionError, messageOf } from "../../src/errors.ts";
import { EXIT, type Invocation } from "../invocation.ts";
import { print } from "./print.ts";

const INPUT_LIMIT = 16 * 1024 * 1024;

/** Always succeeds: other exit codes put an error in front of the user, or block the agent. */
export async function hook(invocation: Invocation, given: string | undefined): Promise<number> {
  try {
    const harness = HARNESS_NAMES.find((name) => name === given);
    if (!harness) throw new FrictionError(`Name the harness: friction hook ${HARNESS_NAMES.join("|")}`);
    const input = parseInput(await readInput());
    const isPing = fieldsOf(input).hook_event_name === PING;
    const output = isPing ? PING : await answerHook(harness, input, surroundings(invocation));
    if (output) print(JSON.stringify(output));
  } catch (error) {
    warn(error);
  }
  return EXIT.done;
}

function warn(error: unknown): void {
  void import("../plain-log.ts").then(({ plainLog }) =>
    plainLog(console.error).warn(`friction hook: ${messageOf(error)}`),
  );
}

function surroundings(invocation: Invocation): HookSurroundings {
  const { env, paths } = invocation;
  return {
    agentAt: (cwd) => agentFrom(env, cwd || process.cwd()),
    settings: async (agent) => settingsFor(await (await import("./settings.ts")).agentSettings(paths), agent),
    state: async () => (await import("../../src/state/file-state.ts")).fileState(paths.state),
    record: async (agent, reports) =>
      (await import("../../src/capture/record-once.ts")).recordOnce(paths.ledger, agent, reports, Date.now()),
    workingState: async (agent) => (await import("./state.ts")).readWorkingState(invocation, agent),
    answers: cachedAnswers(paths.state),
    warn,
  };
}

/** Reads to the end even past the limit, or the harness's write would fail. */
async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for (const chunk = Buffer.allocUnsafe(64 * 1024); ; ) {
    try {
      const length = readSync(0, chunk);
      if (length === 0) break;
      size += length;
      if (size <= INPUT_LIMIT) chunks.push(Buffer.from(chunk.subarray(0, length)));
    } catch (error) {
      // Windows ends a pipe with an error, and a harness may hand us one that doesn't block.
      if (codeOf(error) === "EOF") break;
      if (codeOf(error) !== "EAGAIN") throw error;
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
  }
  if (size > INPUT_LIMIT) throw new FrictionError("The input is larger than a hook's limit of 16 MiB.");
  return Buffer.concat(chunks);
}

function parseInput(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new FrictionError("Standard input is not JSON. A harness runs this command, and sends the event there.");
  }
}
