import type { Subject } from "../backlog/signal.ts";
import { View } from "../backlog/view.ts";
import type { Core } from "../core.ts";
import { FrictionError } from "../errors.ts";
import type { NewDecision, ThemeAnchor } from "../history/decisions.ts";
import { randomId } from "../ledger/compose.ts";
import { oneLine } from "../text/clip.ts";
import { mask } from "../text/secrets.ts";
import type { Theme } from "./theme.ts";
import { TITLE_LIMIT } from "./title.ts";

// Each of these returns the id of its decision, which `undo` takes. The caller checks that the signals are in its view.

export interface Decider {
  /** A caller's signature. */
  by: string;
  /** An agent can't overrule an operator, and its merges silence no alert. */
  byAgent?: boolean;
  /** The id to give the decision, for a caller that has to find it again. */
  id?: string;
}

/** Its oldest signal, and its newest, which a trim takes last. */
const ANCHORED = 20;

const idsOf = (theme: Theme) => theme.all.map(({ subject }) => subject.id);

function anchorOf(theme: Theme, without?: Subject): ThemeAnchor {
  const [oldest, ...others] = idsOf(theme).filter((id) => id !== without?.id);
  return { id: theme.wholeId.slice(1), signals: oldest ? [oldest, ...others.slice(-ANCHORED)] : [] };
}

async function themesOf(core: Core, subjects: readonly Subject[]): Promise<Theme[]> {
  await core.themes.ready();
  const whole = new View(core.backlog);
  return [...new Set(subjects.flatMap((subject) => core.themes.of(whole, subject) ?? []))];
}

async function record(core: Core, decision: NewDecision): Promise<string> {
  return (await core.history.record([decision]))[0] as string;
}

/** Says that these signals are one problem. Undefined if they were merged already. */
export async function merge(core: Core, subjects: readonly Subject[], decider: Decider): Promise<string | undefined> {
  const { merges } = core;
  const [first] = subjects;
  const known = new Set(first && (decider.byAgent ? merges.setOf(first) : merges.setByOperatorsOf(first)));
  if (subjects.every((subject) => known.has(subject))) return undefined;
  const themes = await themesOf(core, subjects);
  if (decider.byAgent) {
    const meeting = themes.flatMap(idsOf);
    const splits = meeting.flatMap((id) => merges.decided.splits.get(id) ?? []).filter(({ byAgent }) => !byAgent);
    if (splits.some(({ from }) => meeting.some((id) => from.has(id)))) {
      throw new FrictionError("An operator split these, so only an operator can merge them.");
    }
  }
  // They gather in the theme of the oldest, which keeps its id from now on.
  const home = await themesOf(core, [core.themes.oldestOf(subjects)]);
  const signals = subjects.map(({ id }) => id);
  return record(core, {
    type: "merge",
    time: core.clock(),
    ...decider,
    signals,
    themes: home.map((theme) => anchorOf(theme)),
  });
}

/** Takes a signal out of its merged set and its theme for good. The rest keep the theme's id and title. */
export async function split(core: Core, subject: Subject, decider: Decider): Promise<string | undefined> {
  const [theme] = await themesOf(core, [subject]);
  if (!theme || theme.all.length === 1) return undefined;
  if (decider.byAgent && core.merges.decided.mergedByOperators.has(subject.id)) {
    throw new FrictionError("An operator merged this, so only an operator can split it.");
  }
  const rest = anchorOf(theme, subject);
  const isIdTaken = rest.id === subject.id || core.merges.decided.anchors.has(subject.id);
  const themes = isIdTaken ? [rest, { id: randomId().slice(0, 16), signals: [subject.id] }] : [rest];
  const from = idsOf(theme).filter((id) => id !== subject.id);
  return record(core, { type: "split", time: core.clock(), ...decider, signals: [subject.id], from, themes });
}

/** Names the theme that holds a signal. */
export async function retitle(core: Core, subject: Subject, text: string, by: string): Promise<string> {
  const title = mask(oneLine(text).trim());
  if (title === "" || title.length > TITLE_LIMIT) {
    throw new FrictionError(`A title has 1 to ${TITLE_LIMIT} characters, and this has ${title.length}.`);
  }
  const themes = (await themesOf(core, [subject])).map((theme) => anchorOf(theme));
  return record(core, { type: "title", time: core.clock(), by, signals: themes[0]?.signals ?? [], title, themes });
}
