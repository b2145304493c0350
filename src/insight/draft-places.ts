import { placesOf } from "../backlog/places.ts";
import type { View } from "../backlog/view.ts";
import { repositoryName } from "../files/repository.ts";
import { placeFacts } from "../ledger/place.ts";
import type { Draft } from "./draft.ts";
import { fenced } from "./markdown.ts";
import { current } from "./scan.ts";
import type { Theme } from "./theme.ts";

/** The draft with a section on where its entries happened. An issue may be public, so it gets no path of this machine. */
export async function withPlaces(draft: Draft, theme: Theme, view: View): Promise<Draft> {
  const ids = theme.signals.map(({ subject }) => subject.id);
  const places = await placesOf(view, current(view, ids));
  const withinRepository = (path: string) => {
    const repo = places.repo.find((one) => path.startsWith(one) && /[\\/]/.test(path.charAt(one.length)));
    return repo ? path.slice(repo.length + 1) : repositoryName(path);
  };
  const facts = placeFacts({
    ...places,
    repo: [...new Set(places.repo.map(repositoryName))],
    logged_in: places.logged_in.map(withinRepository),
  });
  const where = Object.entries(facts)
    .map(([label, values]) => `${label}: ${values}`)
    .join("\n");
  if (where === "") return draft;
  // The last paragraph holds the ids.
  const end = draft.body.lastIndexOf("\n\n");
  return {
    ...draft,
    where,
    body: `${draft.body.slice(0, end)}\n\n### Where\n${fenced(where)}${draft.body.slice(end)}`,
  };
}
