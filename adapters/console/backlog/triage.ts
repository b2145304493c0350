import type { Mute } from "../../../src/backlog/mutes.ts";
import { clip } from "../../../src/text/clip.ts";
import { plural } from "../../../src/text/words.ts";
import { command, done, request } from "../api/client.ts";
import { showIssue } from "../insight/issue.tsx";
import { inOrder, tell } from "../shell/notices.tsx";
import { narrowingsOf, type Route } from "../shell/route.ts";
import type { Feed } from "./feed.ts";
import type { Signal } from "./listing.ts";

export interface Triage {
  resolve(signals: Signal[], reason?: string): Promise<void>;
  reopen(signals: Signal[]): Promise<void>;
  /** With no span, until it is unmuted. */
  mute(signals: Signal[], span?: string): Promise<void>;
  unmute(signals: Signal[]): Promise<void>;
  file(signal: Signal): void;
}

/** Each is a rule of its own, made by a request of its own. */
const MOST_MUTED = 100;

const idsOf = (signals: Signal[]) => signals.map(({ id }) => id);
const named = ([first, ...rest]: Signal[]) =>
  first && rest.length === 0 ? `“${clip(first.summary, 60)}”` : plural(rest.length + 1, "signal");

/** Each change is made on the server and read back from it. Only the entries that the filters leave change. */
export function triageOf(feed: Feed, route: Route): Triage {
  const keepsResolved = route.resolved;
  const narrowings = Object.entries(narrowingsOf(route)).filter(([, value]) => value);
  const whose = narrowings.map(([name, value]) => ` for ${name === "agent" ? "" : `${name} `}${value}`).join("");

  async function post(ids: string[], fields: object) {
    const body = { ids, ...Object.fromEntries(narrowings), ...fields };
    const answer = request<{ ids: string[]; resolved_at: string }>("/resolve", { method: "POST", body });
    return answer.finally(() => feed.touch(ids, 0));
  }
  function changedOf(signals: Signal[], ids: string[]): Signal[] {
    if (ids.length === 0) throw new Error("Nothing changed: someone else got there first.");
    const changed = new Set(ids);
    return signals.filter(({ id }) => changed.has(id));
  }

  async function resolve(signals: Signal[], reason?: string): Promise<void> {
    const { ids, resolved_at } = await post(idsOf(signals), { reason }).catch((error) => {
      feed.setDismissed(idsOf(signals), false);
      throw error;
    });
    const what = named(changedOf(signals, ids));
    tell(`Resolved ${what}${whose}`, async () => {
      changedOf(signals, (await post(ids, { resolved: false, resolved_at })).ids);
      feed.setDismissed(ids, false);
      tell(`Reopened ${what}${whose}`);
    });
  }

  async function reopen(signals: Signal[]): Promise<void> {
    const changed = changedOf(signals, (await post(idsOf(signals), { resolved: false })).ids);
    tell(`Reopened ${named(changed)}${whose}`, async () => {
      for (const [reason, some] of Map.groupBy(changed, (one) => one.resolved_reason))
        await post(idsOf(some), { reason });
      tell(`Resolved ${named(changed)}${whose}`);
    });
  }

  async function mute(signals: Signal[], span?: string): Promise<void> {
    if (signals.length > MOST_MUTED)
      throw new Error(`Mute at most ${MOST_MUTED} at once. "friction mute <text>" covers every signal with that text.`);
    for (const { id } of signals) {
      done(await command(`mute id:${id}${span ? ` for:${span}` : ""}`));
      feed.touch([id]);
    }
    tell(`Muted ${named(signals)} ${span ? `for ${span}` : "until you unmute it"}`, () => unmute(signals));
  }

  /** A mute by text covers other signals too, so by its turn a signal may have none left to lift. */
  async function unmute(signals: Signal[]): Promise<void> {
    const texts: string[] = [];
    for (const { id } of signals) {
      const { data } = await command<{ mutes: Pick<Mute, "type" | "label">[] }>(`unmute id:${id}`);
      for (const { type, label } of data.mutes) if (type === "text") texts.push(`“${clip(label, 60)}”`);
      feed.touch([id]);
    }
    tell(`Unmuted ${texts.length > 0 ? `every signal with ${texts.join(" or ")}` : named(signals)}`);
  }

  return {
    resolve(signals, reason) {
      // The rows go at once, so that the next key press already acts on the next one.
      if (!keepsResolved) feed.setDismissed(idsOf(signals), true);
      return inOrder(() => resolve(signals, reason));
    },
    reopen: (signals) => inOrder(() => reopen(signals)),
    mute: (signals, span) => inOrder(() => mute(signals, span)),
    unmute: (signals) => inOrder(() => unmute(signals)),
    file: ({ id }) => showIssue(id, () => feed.touch([id], 0)),
  };
}
