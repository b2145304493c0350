import { placesOf } from "../src/backlog/places.ts";
import { themeItem } from "../src/insight/theme-item.ts";
import { placeFacts } from "../src/ledger/place.ts";
import { actions, facts, heading, type Reply, reply, rows } from "../src/reply.ts";
import { someOf, withCount } from "../src/text/words.ts";
import type { Theme } from "../src/themes/theme.ts";
import { answersShown, hintAction, showRate } from "./answer-rows.ts";
import type { Context } from "./command.ts";
import { onPage, PAGE_SIZE, pager, signalRow, when } from "./rows.ts";
import { everySignal, themeRow } from "./theme-rows.ts";

export async function showTheme(theme: Theme, page: number, context: Context): Promise<Reply> {
  const { view, now, mayTriage, limit = PAGE_SIZE } = context;
  const { resolution, wholeId, open } = theme;
  const signals = everySignal(theme);
  const item = themeItem(view, theme, now, signals);
  const places = await placesOf(view, theme.signals);
  const agents = item.agents.map(({ name, count }) => withCount(name, count));
  const answers = answersShown(context, theme.all);
  const forOperators = mayTriage && context.caller.agent === undefined ? [hintAction(wholeId)] : [];
  const triage = open
    ? { label: "Resolve theme", command: `resolve ${wholeId}` }
    : { label: "Reopen theme", command: `reopen ${wholeId}` };
  return reply(
    "done",
    [
      rows([themeRow(theme, now)]),
      facts({
        [theme.regressed ? "Open since" : "First seen"]: when(theme.firstSeen, now),
        Agents: someOf(agents, 10),
        ...placeFacts(places),
        [open ? "Last resolved" : "Resolved"]:
          resolution && `${when(resolution.time, now)}${resolution.by && ` by ${resolution.by}`}`,
        Reason: resolution?.reason,
        "Before the resolve": item.rates ? showRate(item.rates.before) : "",
        "Since the resolve": item.rates ? showRate(item.rates.since) : "",
        ...answers.facts,
        Issue: theme.issueUrl,
      }),
      heading("Its signals"),
      rows(onPage(signals, page, limit).map((signal) => signalRow(signal, context))),
      ...pager(`themes ${wholeId}`, page, signals.length, limit),
      actions(...(mayTriage ? [triage] : []), ...forOperators, { label: "File issue", command: `file ${wholeId}` }),
    ],
    { ...item, ...answers.data, places },
  );
}
