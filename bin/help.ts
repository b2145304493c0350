import { type Command, Help, type HelpConfiguration } from "commander";
import { COMMANDS } from "../commands/table.ts";

const ALSO_PRINT_JSON = ["doctor", "push", "token"];

const isVerb = (command: Command) => !command.parent?.parent && COMMANDS.some(({ name }) => name === command.name());

export const HELP: HelpConfiguration = {
  showGlobalOptions: true,
  /** Lists a command with its required argument. */
  subcommandTerm(command) {
    const required = /^(?:\[options\] )?(<[^>]+>)/.exec(command.usage())?.[1];
    return required ? `${command.name()} ${required}` : command.name();
  },
  /** Every command accepts all global options, but its help lists only those that it uses. */
  visibleGlobalOptions(command) {
    if (command.name() === "demo") return [];
    const printsJson = [command, command.parent].some((one) => one && ALSO_PRINT_JSON.includes(one.name()));
    const used = isVerb(command) ? ["config", "json", "yes", "limit"] : ["config", printsJson && "json"];
    const all = Help.prototype.visibleGlobalOptions.call(this, command);
    return all.filter((option) => used.includes(option.name()));
  },
};

/** Follows each complaint about a command's arguments with what the command does take. */
export function explainMisuse(parent: Command, path = parent.name()): void {
  for (const command of parent.commands) {
    const name = `${path} ${command.name()}`;
    const hasChoices = command.registeredArguments.some(({ argChoices }) => argChoices);
    const advice = isVerb(command)
      ? `${command.description()}.\nText that starts with a dash goes after "--".`
      : `"${name} --help" says more.`;
    command.showHelpAfterError(hasChoices || `Usage: ${name} ${command.usage()}\n${advice}`);
    explainMisuse(command, name);
  }
}
