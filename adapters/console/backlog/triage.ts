import { plural } from "../../../src/text/words.ts";
import { request } from "../api/client.ts";
import { showIssue } from "../insight/issue.tsx";
import { inOrder, quoted, tell } from "../shell/notices.tsx";
import { narrowingsOf, type Route } from "../shell/route.ts";
import type { Feed } from "./feed.ts";
import { type Signal, takeSnapshot } from "./listing.ts";
import { type Chosen, targetOf } from "./selection.ts";

/** Each returns whether the change was made. */
export interface Triage {
  resolve(chosen: Chosen, reason?: string): Promise<boolean>;
  reopen(chosen: Chosen): Promise<boolean>;
  /** With no span, until it is unmuted. */
  mute(chosen: Chosen, span?: string): Promise<boolean>;
  unmute(chosen: Chosen): Promise<boolean>;
  /** To a name, to "me", or with "" to nobody. */
  assign(chosen: Chosen, to: string): Promise<boolean>;
  /** The same signals with only the entries that they have now, for a dialog during which more may arrive. */
  asOfNow(chosen: Chosen): Promise<Chosen>;
  file(signal: Signal): void;
}

export const only = (signal: Signal): Chosen => ({ targets: [targetOf(signal)] });

const idsOf = ({ targets }: Chosen) => targets.map(({ id }) => id);

/** How a request names these signals: by the snapshot, if that holds them all. */
function scopeOf(chosen: Chosen): object {
  const { snapshot } = chosen;
  const ids = new Set(idsOf(chosen));
  const all = snapshot ? [...snapshot.open, ...snapshot.resolved] : [];
  const except = all.filter((id) => !ids.has(id));
  return snapshot && all.length - except.length === ids.size
    ? { selection: snapshot.selection, except }
    : { ids: [...ids] };
}

interface Changed {
  ids: string[];
  resolved_at: string;
  /** The mutes by text that were lifted. */
  texts: string[];
}

/** Each change is made on the server and read back from it. A resolve changes only the entries that the filters leave. */
export function triageOf(feed: Feed, route: Route): Triage {
  const narrowings = Object.entries(narrowingsOf(route)).filter(([, value]) => value);
  const whose = narrowings.map(([name, value]) => ` for ${name === "agent" ? "" : `${name} `}${value}`).join("");
  const everyones = whose && `, for every agent and not only${whose}`;

  const change = (path: string, chosen: Chosen, fields: object, say: (what: string, changed: Changed) => string) =>
    inOrder(async () => {
      const body = { ...scopeOf(chosen), ...fields };
      const answer = request<Changed>(path, { method: "POST", body });
      const changed = await answer.finally(() => feed.touchOwn(idsOf(chosen)));
      const { ids, resolved_at: at } = changed;
      if (ids.length === 0) throw new Error("Nothing changed: someone else got there first.");
      const row = ids.length === 1 && chosen.targets.find(({ id }) => id === ids[0])?.row;
      tell(say(row ? quoted(row.summary) : plural(ids.length, "signal"), changed), at ? { at } : true);
    });
  const stamp = (chosen: Chosen, done: string, fields: object) =>
    change("/resolve", chosen, { ...Object.fromEntries(narrowings), ...fields }, (what) => `${done} ${what}${whose}`);

  return {
    resolve(chosen, reason) {
      const isMade = stamp(chosen, "Resolved", { reason });
      // The rows go at once, so that the next key press already acts on the next one.
      if (!route.resolved && route.is !== "muted") feed.dismissWhile(idsOf(chosen), isMade);
      return isMade;
    },
    reopen: (chosen) => stamp(chosen, "Reopened", { resolved: false }),
    mute: (chosen, span) =>
      change(
        "/mute",
        chosen,
        { for: span },
        (what) => `Muted ${what} ${span ? `for ${span}` : "until unmuted"}${everyones}`,
      ),
    unmute: (chosen) =>
      change("/mute", chosen, { muted: false }, (what, { texts }) =>
        texts.length > 0
          ? `Unmuted every signal with ${texts.map(quoted).join(" or ")}`
          : `Unmuted ${what}${everyones}`,
      ),
    assign: (chosen, to) =>
      change("/assign", chosen, { to }, (what) =>
        to ? `Assigned ${what} to ${to === "me" ? "you" : to}` : `Unassigned ${what}`,
      ),
    async asOfNow(chosen) {
      // If the server is down, the dialog is still of use: the signals are named when it is back.
      const snapshot = chosen.snapshot ?? (await takeSnapshot(route, idsOf(chosen)).catch(() => undefined));
      return { ...chosen, snapshot };
    },
    file: ({ id }) => showIssue(id, () => feed.touchOwn([id])),
  };
}
