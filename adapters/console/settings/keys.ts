import type { FrictionSettings } from "../../../src/config/schema.ts";
import { OWNERS } from "../../../src/ledger/entry.ts";

export type Key = keyof FrictionSettings;

/** The words for each `friction:` key. The type of its default decides the control. */
export const KEYS: Record<Key, { label: string; about: string; placeholder?: string; choices?: readonly string[] }> = {
  enabled: { label: "Record friction", about: "When off, agents record nothing and are shown nothing." },
  issue_repo: {
    label: "Issue repository",
    about: "Where File issue goes. It is never guessed from a workspace.",
    placeholder: "owner/name",
  },
  working_state: { label: "Remind agents", about: "Shows an agent its major and repeated open friction as it works." },
  working_state_limit: { label: "Signals in a reminder", about: "The most that an agent is shown, worst first." },
  working_state_repeat_threshold: {
    label: "Repeats before a reminder",
    about: "How many entries a minor signal needs to be included.",
  },
  major_owners: { label: "Major owners", about: "An entry with one of these owners counts as major.", choices: OWNERS },
  tools: {
    label: "Tools that agents have",
    about: "Names that may be suggested in place of a shell command, with commas between.",
    placeholder: "read_file, search_files",
  },
  escape_hatch_exempt: {
    label: "Exempt tools",
    about: "Using these is never logged as an escape hatch. Their errors still are.",
    placeholder: "run_command",
  },
  max_entries: { label: "Ledger size", about: "Past this many entries, old resolved ones are archived." },
};
