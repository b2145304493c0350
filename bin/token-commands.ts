import { isatty } from "node:tty";
import { type Command, Option } from "commander";
import { harnessAround } from "../src/capture/agent.ts";
import { FrictionError } from "../src/errors.ts";
import { fileState } from "../src/state/file-state.ts";
import type { State } from "../src/state/state.ts";
import { formatTime, showTime } from "../src/text/time.ts";
import { plural } from "../src/text/words.ts";
import { createToken, type Grant, listGrants, operatorToken, revokeTokens } from "../src/tokens/tokens.ts";
import { type Act, EXIT, type Invocation } from "./invocation.ts";
import { databaseFrom } from "./open-database.ts";
import { plainLog } from "./plain-log.ts";

export function addTokenCommands(program: Command, act: Act): void {
  const print = async (invocation: Invocation, work: (state: State) => Promise<Answer>) => {
    const database = await databaseFrom(invocation.env, plainLog());
    const state = database?.state ?? fileState(invocation.paths.state);
    try {
      const { text, data } = await work(state);
      process.stdout.write(`${program.opts().json ? JSON.stringify(data) : text}\n`);
      return EXIT.done;
    } finally {
      await database?.store.close();
    }
  };
  const token = program.command("token").description("Shows, creates, lists and revokes tokens for the HTTP API");
  token
    .command("show")
    .description("Prints the operator's token")
    .action(act((invocation) => print(invocation, (state) => show(state, invocation.env))));
  token
    .command("create")
    .description("Prints a new token that records as this agent and reaches only its entries")
    .argument("<name>", "the agent, or the machine with --push, or the person with --operator")
    .option("--push", 'a token for "friction push": it records as any agent and reaches only what it pushed')
    .addOption(
      new Option(
        "--operator",
        "a person's own token: it may do all that the operator's may, under this name",
      ).conflicts("push"),
    )
    .action(
      act((invocation, name: string, { push, operator }: { push?: boolean; operator?: boolean }) =>
        print(invocation, (state) => {
          if (operator) refuseHarness(invocation.env);
          return create(state, operator ? "operator" : push ? "push" : "agent", name);
        }),
      ),
    );
  token
    .command("list")
    .description("Lists the tokens that were created")
    .action(act((invocation) => print(invocation, list)));
  token
    .command("revoke")
    .description("Revokes one token by its id, or all that have this name")
    .argument("<id-or-name>")
    .action(act((invocation, which: string) => print(invocation, (state) => revoke(state, which))));
}

interface Answer {
  text: string;
  data: object;
}

/** An operator's token would let the agent reply and hint through the API. */
function refuseHarness(env: NodeJS.ProcessEnv): void {
  const harness = harnessAround(env, isatty(0));
  if (harness)
    throw new FrictionError(
      `An operator's token is for a person, and this command runs inside ${harness}. Type it in a terminal of your own.`,
    );
}

async function show(state: State, env: NodeJS.ProcessEnv): Promise<Answer> {
  refuseHarness(env);
  const token = await operatorToken(state, env);
  return { text: token, data: { token } };
}

async function create(state: State, kind: Grant["kind"], name: string): Promise<Answer> {
  const { token, grant } = await createToken(state, { kind, name }, Date.now());
  process.stderr.write(`Created token ${grant.id} for ${name}. It is shown only this once.\n`);
  return { text: token, data: { id: grant.id, kind: grant.kind, name, token } };
}

async function list(state: State): Promise<Answer> {
  const grants = await listGrants(state);
  const lines = grants.map(({ id, kind, name, created }) => `${id}  ${kind.padEnd(8)}  ${showTime(created)}  ${name}`);
  return {
    text: lines.join("\n") || 'No tokens yet. "friction token create <agent>" makes one.',
    data: { tokens: grants.map(({ id, kind, name, created }) => ({ id, kind, name, created: formatTime(created) })) },
  };
}

async function revoke(state: State, which: string): Promise<Answer> {
  const revoked = await revokeTokens(state, which);
  if (revoked.length === 0) throw new FrictionError('No token has that id or name. "friction token list" shows them.');
  return { text: `Revoked ${plural(revoked.length, "token")}.`, data: { revoked: revoked.map(({ id }) => id) } };
}
