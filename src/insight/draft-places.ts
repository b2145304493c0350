import { placesOf } from "../backlog/places.ts";
import type { View } from "../backlog/view.ts";
import { repositoryName } from "../files/repository.ts";
import { placeFacts } from "../ledger/place.ts";
import type { Theme } from "../themes/theme.ts";

/** Where a theme's entries happened, a fact a line. An issue may be public, so it gets no path of this machine. */
export async function whereOf(view: View, theme: Theme): Promise<string> {
  const places = await placesOf(view, theme.signals);
  const withinRepository = (path: string) => {
    const repo = places.repo.find((one) => path.startsWith(one) && /[\\/]/.test(path.charAt(one.length)));
    return repo ? path.slice(repo.length + 1) : repositoryName(path);
  };
  const facts = placeFacts({
    ...places,
    repo: [...new Set(places.repo.map(repositoryName))],
    logged_in: places.logged_in.map(withinRepository),
  });
  return Object.entries(facts)
    .map(([label, values]) => `${label}: ${values}`)
    .join("\n");
}
