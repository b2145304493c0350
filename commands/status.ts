import { type DestinationHealth, deliveryHealth, failingMessage } from "../src/alerts/health.ts";
import { allDestinations, TERMINAL } from "../src/alerts/routing.ts";
import { CHANNEL_KEYS } from "../src/config/platforms.ts";
import type { Core } from "../src/core.ts";
import type { Ledger } from "../src/ledger/store.ts";
import { type Block, heading, type Row, reply, rows, text, warning } from "../src/reply.ts";
import { ago, formatTime, NO_TIME } from "../src/text/time.ts";
import { number, plural } from "../src/text/words.ts";
import { type Command, nothing } from "./command.ts";
import { muteData, muteRows } from "./mute.ts";
import { entries } from "./outcome.ts";

const SKIPPED_SHOWN = 3;

export const status: Command<true> = {
  name: "status",
  usage: "",
  about: "The ledgers, the alert destinations and the mutes",
  right: "read",
  operatorsOnly: true,
  parse: nothing,
  async run(_, context) {
    const { core, now } = context;
    const { backlog, mutes } = core;
    const destinations = await destinationsOf(core);
    return reply(
      "done",
      [
        heading("Ledgers"),
        rows(backlog.ledgers.map((ledger) => ledgerRow(ledger, now))),
        heading("Alerts"),
        rows(destinations.map((destination) => destinationRow(destination, now))),
        destinations.length === 0 && text(`No destination is set. Name ${CHANNEL_KEYS} or a route.`),
        mutes.length > 0 && heading("Mutes"),
        muteRows(context),
        ...(await deliveryWarnings(core)),
      ],
      {
        ledgers: backlog.ledgers.map(ledgerData),
        destinations: destinations.map(destinationData),
        mutes: mutes.map(muteData),
      },
    );
  },
};

/** Destinations that can't be reached, for the foot of the overview. */
export async function deliveryWarnings(core: Core): Promise<Block[]> {
  const { destinations, problem } = await deliveryHealth(core);
  const failing = destinations.filter(({ isFailing }) => isFailing);
  // The stored health may name a destination that has since left the config.
  const named = failing.length > 0 ? allDestinations(core.settings).map(({ id }) => id) : [];
  const messages = failing.filter(({ id }) => named.includes(id)).map(failingMessage);
  return [...messages, ...(problem ? [problem] : [])].map(warning);
}

/** The configured destinations, as the server last found them. */
async function destinationsOf(core: Core): Promise<DestinationHealth[]> {
  const { destinations } = await deliveryHealth(core);
  return [
    ...allDestinations(core.settings).map(
      ({ id, name }) => destinations.find((one) => one.id === id) ?? { id, name, waiting: 0, isFailing: false },
    ),
    ...destinations.filter(({ id }) => id === TERMINAL.id),
  ];
}

function destinationRow({ name, waiting, lastSuccess, lastError }: DestinationHealth, now: number): Row {
  const notes = [`${number(waiting)} waiting`, lastSuccess ? `last sent ${ago(lastSuccess, now)}` : "nothing sent yet"];
  if (lastError) notes.push(`last error ${ago(lastError.at, now)}: ${lastError.error}`);
  return { title: name, notes };
}

function destinationData({ name, waiting, isFailing, lastSuccess, lastError }: DestinationHealth) {
  return {
    name,
    waiting,
    failing: isFailing,
    last_success_at: formatTime(lastSuccess ?? NO_TIME),
    last_error_at: formatTime(lastError?.at ?? NO_TIME),
    last_error: lastError?.error ?? "",
    fix: lastError?.fix ?? "",
  };
}

function ledgerRow({ name, location, store }: Ledger, now: number): Row {
  const health = store.health();
  const skipped = health.skipped.slice(0, SKIPPED_SHOWN).map(({ line, cause }) => `line ${number(line)}: ${cause}`);
  const notes = health.exists ? [entries(health.entries), `changed ${ago(health.changedAt, now)}`] : ["no file yet"];
  if (health.skippedCount > 0) notes.push(`${plural(health.skippedCount, "line")} skipped`, ...skipped);
  return { title: `${name}: ${location}`, notes: health.error ? ["unreadable"] : notes };
}

function ledgerData({ name, location, store }: Ledger) {
  const { exists, entries, skippedCount, skipped, changedAt, error = "" } = store.health();
  return {
    name,
    location,
    exists,
    entries,
    skipped: skippedCount,
    skipped_lines: skipped,
    changed_at: formatTime(changedAt),
    error,
  };
}
