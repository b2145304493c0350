import { code, heading, note, type Reply, reply, text } from "../src/reply.ts";
import type { Command, Context } from "./command.ts";

export const formOf = ({ name, usage }: Command, prefix: string): string =>
  [prefix, name, usage].filter(Boolean).join(" ");

export function usageOf(command: Command, { prefix }: Context): Reply {
  const usage = `Usage: ${formOf(command, prefix)}`;
  return reply("usage", [text(usage), note(`${command.about}.`)], { error: usage });
}

/** The `help` verb. It takes a function, because it is itself in the table that it lists. */
export function helpFor(commands: () => readonly Command[]): Command<Command | "all"> {
  return {
    name: "help",
    usage: "[verb]",
    about: "The verbs with examples, or the form of one",
    right: "read",
    parse: (words) => (words === "" ? "all" : commands().find(({ name }) => name === words.toLowerCase())),
    async run(topic, context) {
      if (topic !== "all") return { ...usageOf(topic, context), outcome: "done", data: describe(topic) };
      const { prefix, verbsOnly } = context;
      const examples = [
        [prefix, "the ten worst open signals"],
        [`${prefix} ${verbsOnly ? "resolve " : ""}timed out`, "resolves each signal with that text"],
        [`${prefix} list agent:ci since:7d`, "changes nothing"],
        [`${prefix} resolve 3fa9c1d2 reason:fixed`, "resolves one signal"],
      ] as const;
      const width = Math.max(...examples.map(([typed]) => typed.length));
      const verbs = commands().map(
        (command) => `${formOf(command, "")}${command.about.replace(/(.{1,72})(?: |$)/g, "\n    $1")}`,
      );
      return reply(
        "done",
        [
          heading("What gets in your agents' way"),
          code(examples.map(([typed, effect]) => `${typed.padEnd(width)}  ${effect}`).join("\n")),
          code(verbs.join("\n")),
          note(`A wide match is shown before anything changes, and ${prefix} undo takes back your last action.`),
        ],
        { commands: commands().map(describe) },
      );
    },
  };
}

const describe = ({ name, usage, about }: Command) => ({ name, usage, about });
