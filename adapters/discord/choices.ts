import type { APIApplicationCommandOptionChoice } from "discord-api-types/v10";
import type { Suggestion } from "../../commands/chat.ts";
import { COMMANDS } from "../../commands/table.ts";
import { plainLabel } from "./buttons.ts";

// Discord sends a choice's label in place of its value once the person edits it, pastes it or changes channel. So a label
// is the command itself, followed by a note in brackets that can be taken out again.

const MAX_CHOICES = 25;
const MAX_CHOICE = 100;
const SHORTEST_NOTE = 20;

export const choicesOf = (suggestions: Suggestion[]): APIApplicationCommandOptionChoice<string>[] =>
  suggestions
    .filter(({ value }) => value.length > 0 && value.length <= MAX_CHOICE)
    .slice(0, MAX_CHOICES)
    .map(({ value, note }) => {
      const command = plainLabel(value, MAX_CHOICE);
      const room = MAX_CHOICE - `${command} ⟦⟧`.length;
      const shown = note && room >= SHORTEST_NOTE ? ` ⟦${plainLabel(note.replace(/[⟦⟧]/g, ""), room)}⟧` : "";
      return { name: command + shown, value: value.toWellFormed() };
    });

/** Notes are known by where they stand, since cutting brackets out of other text would widen what it resolves. */
const AFTER_VERB = new RegExp(`^((?:${COMMANDS.map(({ name }) => name).join("|")})(?: [0-9a-f]{8,})?) ⟦[^⟧]*⟧?`);
const AFTER_TEXT = / ⟦resolves [^⟧]*⟧?/;

/** The command that was meant, with whatever the person added after the label. */
export const withoutNote = (typed: string): string => typed.replace(AFTER_VERB, "$1").replace(AFTER_TEXT, "");
