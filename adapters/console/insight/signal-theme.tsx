import { plural } from "../../../src/text/words.ts";
import type { ThemeMark } from "../../../src/themes/mark.ts";
import { Button } from "../ui/button.tsx";
import { Icon } from "../ui/icon.tsx";
import { Link } from "../ui/link.tsx";
import { askTitle, split } from "./regroup.tsx";
import { showSimilar } from "./similar.tsx";

/** A signal's theme, as a link to it. */
export const ThemeLink = ({ theme }: { theme: ThemeMark }) => (
  <Link class="theme-link" to={{ view: "themes", ids: theme.id }}>
    <Icon name="layers" />
    <span>{theme.label}</span>
    <b>{plural(theme.reports, "report")}</b>
  </Link>
);

export const themeFacts = (theme: ThemeMark | undefined) => ({
  Theme: theme && <Link to={{ view: "themes", ids: theme.id }}>{theme.label}</Link>,
  "Merged with": theme !== undefined && theme.merged_with > 0 && plural(theme.merged_with, "other signal"),
});

/** What can be done about a signal's place among the themes. */
export function ThemeButtons({ signal }: { signal: { id: string; summary: string; theme?: ThemeMark } }) {
  const { theme } = signal;
  return (
    <>
      <Button label="Find similar…" icon="search" onClick={() => showSimilar(signal)} />
      {theme && <Button label="Retitle theme…" look="quiet" onClick={() => askTitle(theme)} />}
      {theme && theme.signals > 1 && <Button label="Split from theme" look="quiet" onClick={() => split(signal)} />}
    </>
  );
}
