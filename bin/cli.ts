import { setFlagsFromString } from "node:v8";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { anId } from "../commands/grammar.ts";
import { COMMANDS } from "../commands/table.ts";
import manifest from "../package.json" with { type: "json" };
import { pathsFrom } from "../src/config/paths.ts";
import { codeOf, FrictionError, messageOf } from "../src/errors.ts";
import type { Report } from "../src/ledger/compose.ts";
import { KINDS, OWNERS, SEVERITIES } from "../src/ledger/entry.ts";
import { tagsOf } from "../src/ledger/place.ts";
import { nearestWord } from "../src/text/typo.ts";
import { addAgentCommands } from "./agent/commands.ts";
import type { ExportFlags } from "./export.ts";
import { explainMisuse, HELP } from "./help.ts";
import { type Act, EXIT, sentence } from "./invocation.ts";
import { refuseAgents } from "./operators-only.ts";
import { plainLog } from "./plain-log.ts";
import { runVerb, type VerbFlags } from "./run-verb.ts";
import { addSetupCommand } from "./setup.ts";
import { addTokenCommands } from "./token-commands.ts";

export async function main(argv: string[], env: NodeJS.ProcessEnv): Promise<void> {
  // Masking has hundreds of patterns, and V8 would compile each twice: first to interpret it, and then to run it fast.
  setFlagsFromString("--no-regexp-tier-up");
  // A reader such as `head` may close the pipe early; that must not cut a resolve short.
  process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") throw error;
  });
  try {
    await buildProgram(env).parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
      return;
    }
    plainLog().error(error instanceof FrictionError || !(error instanceof Error) ? messageOf(error) : `${error.stack}`);
    process.exitCode = (error as Error).name === "UsageError" ? EXIT.usage : EXIT.failed;
  }
}

function buildProgram(env: NodeJS.ProcessEnv): Command {
  const program = new Command("friction")
    .description("What gets in your AI agents' way. With no command, lists the ten worst open signals.")
    .usage("[command] [options]")
    .version(manifest.version)
    .option("--config <file>", "the config file")
    .option("--json", "print data for scripts")
    .option("-y, --yes", "go ahead without a preview")
    .option("--limit <rows>", "rows in a page", rowCount)
    .configureHelp(HELP)
    .helpCommand(false)
    .exitOverride();
  const act: Act =
    (run) =>
    async (...args) => {
      process.exitCode = await run({ env, paths: pathsFrom(env, program.opts().config) }, ...args);
    };

  program.commandsGroup("Triage:");
  for (const { name, usage, about } of COMMANDS) {
    program
      .command(name)
      .description(about)
      .usage(`${usage} [options]`.trim())
      .argument("[words...]")
      .option("--own", "as this folder's agent, on its own entries")
      .action(
        act(async (invocation, words: string[], flags: VerbFlags) => {
          const topic = name === "help" && program.commands.find((command) => command.name() === words[0]);
          // The chat's help knows only the verbs.
          if (topic && !COMMANDS.some((verb) => verb.name === topic.name())) topic.help();
          return runVerb(invocation, sentence([name, ...words]), { ...program.opts(), ...flags });
        }),
      );
  }
  program
    .command("export")
    .description("Prints entries, open and resolved, oldest first, with secrets masked")
    .argument("[filters...]", "those of list, such as kind:model since:7d")
    .addOption(new Option("--format <format>", "JSON Lines or CSV").choices(["jsonl", "csv"]).default("jsonl"))
    .option("--by-session", "one record for each session_id, with vent_count and vent_messages")
    .action(
      act(async (invocation, words: string[], flags: ExportFlags) =>
        (await import("./export.ts")).exportCommand(invocation, words, flags),
      ),
    );

  program.commandsGroup("Logs that you already keep:");
  program
    .command("follow")
    .description("Finds the friction logs in a file, a repository or a folder of them, and adds them to the config")
    .argument("[paths...]", "by default, this folder")
    .option("--dry-run", "only print what was found")
    .action(
      act(async (invocation, given: string[], flags: { dryRun?: boolean }) =>
        (await import("./follow.ts")).follow(invocation, given, { ...flags, json: program.opts().json }),
      ),
    );
  program
    .command("unfollow")
    .description("Takes out of the config what follow added")
    .argument("[paths...]", "by default, this folder")
    .action(
      act(async (invocation, given: string[]) =>
        (await import("./follow.ts")).unfollow(invocation, given, program.opts()),
      ),
    );

  program.commandsGroup("Serving:");
  program
    .command("serve")
    .description("Answers /friction, sends alerts and serves the console")
    .option("--chat", "also take commands on this terminal")
    .action(
      act(async (invocation, flags: { chat?: boolean }) => (await import("./serve/serve.ts")).serve(invocation, flags)),
    );
  program
    .command("demo")
    .description("The server on a temporary sample ledger; touches nothing of yours")
    .option("--chat", "take commands on standard input even if it is no terminal")
    .action(act(async ({ env }, flags: { chat?: boolean }) => (await import("./serve/demo.ts")).demo(env, flags)));
  addSetupCommand(program, act);
  program
    .command("doctor")
    .description("Checks the config, ledgers, tokens and channels")
    .option("--send-test", "post a test alert to every destination")
    .action(
      act(async (invocation, flags: { sendTest?: boolean }) =>
        (await import("./doctor/doctor.ts")).doctor(invocation, { ...flags, json: program.opts().json }),
      ),
    );
  addTokenCommands(program, act);

  program.commandsGroup("Recording:");
  program
    .command("record")
    .description("Adds an entry to the ledger")
    .argument("<summary...>", "one line on what got in the way")
    .addOption(
      new Option("--kind <kind>", "whether the tools or the agent's choices are at fault")
        .choices(KINDS)
        .default("harness"),
    )
    .addOption(
      new Option("--severity <severity>", "major if work stopped or came out wrong")
        .choices(SEVERITIES)
        .default("minor"),
    )
    .option("--detail <text>", "the command, the error, what was expected")
    .option("--tag <tag>", "a label to filter and route by; may be repeated", (tag, tags?: readonly string[]) =>
      tagsOf([...(tags ?? []), tag]),
    )
    .addOption(new Option("--owner <owner>", "who can unblock it").choices(OWNERS))
    .action(
      act(async (invocation, words: string[], { tag, ...flags }: Omit<Report, "summary"> & { tag?: string[] }) =>
        (await import("./agent/record.ts")).record(
          invocation,
          { ...flags, tags: tag, summary: words.join(" ") },
          program.opts().json,
        ),
      ),
    );
  program
    .command("push")
    .description("Sends this machine's ledgers to the hub at FRICTION_URL, and takes its resolves")
    .option("--follow", "keep going until stopped")
    .action(
      act(async (invocation, flags: { follow?: boolean }) =>
        (await import("./push.ts")).push(invocation, { ...flags, json: program.opts().json }),
      ),
    );
  addAgentCommands(program, act);
  explainMisuse(program);
  refuseAgents(program, env);

  return program.allowExcessArguments().action(
    act(async (invocation) => {
      const [word] = program.args;
      if (word === undefined) return runVerb(invocation, "", program.opts<VerbFlags>());
      const advice = adviceFor(word, program);
      plainLog().error(`Unknown command "${word}". ${advice} "friction --help" lists the commands.`);
      return EXIT.usage;
    }),
  );
}

function adviceFor(word: string, program: Command): string {
  if (anId(word) && /\d/.test(word)) return `Did you mean "friction show ${word}"?`;
  const names = program.commands.map((command) => command.name());
  const near = nearestWord(word, names, 2);
  return near ? `Did you mean ${near}?` : '"friction list <words>" searches, and "friction resolve <text>" resolves.';
}

function rowCount(given: string): number {
  if (!/^[1-9]\d{0,8}$/.test(given)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(given);
}
