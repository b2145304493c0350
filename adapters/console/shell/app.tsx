import type { FunctionComponent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { HintsPage } from "../answers/hints.tsx";
import { request } from "../api/client.ts";
import { session, signOut } from "../api/session.ts";
import { useAnswer } from "../api/use-answer.ts";
import { BacklogPage } from "../backlog/page.tsx";
import { DigestPage } from "../insight/digest.tsx";
import { LessonsPage } from "../insight/lessons.tsx";
import { PlanPage } from "../insight/plan.tsx";
import { ThemesPage } from "../insight/themes.tsx";
import { SettingsPage } from "../settings/page.tsx";
import { useStore } from "../store.ts";
import { Button } from "../ui/button.tsx";
import { closeDialog, OpenDialog, showDialog } from "../ui/dialog.tsx";
import { Icon, type IconName } from "../ui/icon.tsx";
import { Link } from "../ui/link.tsx";
import { type Action, runShortcut, useActions } from "./actions.ts";
import { Notices } from "./notices.tsx";
import { Palette } from "./palette.tsx";
import { go, mayLeave, type Route, route } from "./route.ts";
import { toggleScheme } from "./scheme.ts";
import { Shortcuts } from "./shortcuts.tsx";
import { SignIn } from "./sign-in.tsx";

const PAGES: { view: string; title: string; icon: IconName; key: string; Body: FunctionComponent }[] = [
  { view: "", title: "Backlog", icon: "inbox", key: "b", Body: BacklogPage },
  { view: "themes", title: "Themes", icon: "layers", key: "t", Body: ThemesPage },
  { view: "hints", title: "Hints", icon: "bulb", key: "h", Body: HintsPage },
  { view: "plan", title: "Plan", icon: "flag", key: "p", Body: PlanPage },
  { view: "lessons", title: "Lessons", icon: "book", key: "l", Body: LessonsPage },
  { view: "digest", title: "Digest", icon: "chart", key: "d", Body: DigestPage },
  { view: "settings", title: "Settings", icon: "sliders", key: "s", Body: SettingsPage },
];

const showPalette = () => showDialog(<Palette />);
const showShortcuts = () => showDialog(<Shortcuts />);
const leave = () => mayLeave() && signOut();

export function App() {
  const { token, problem, isChecking } = useStore(session);
  return token && !isChecking ? <Console key={token} /> : <SignIn {...{ problem, isChecking }} />;
}

function Console() {
  const current = useStore(route);
  const me = useAnswer("me", () => request<{ name: string }>("/me")).value;
  // Coming back to the backlog finds its filters as they were left.
  const backlog = useRef<Partial<Route>>({});
  if (!current.view && !current.ids) backlog.current = current;
  const routeTo = (view: string) => (view ? { view } : backlog.current);

  useLayoutEffect(() => {
    addEventListener("keydown", runShortcut);
    return () => removeEventListener("keydown", runShortcut);
  }, []);
  useLayoutEffect(() => closeDialog, [current.view]);
  useActions([
    ...PAGES.map(
      ({ view, title, key }): Action => ({
        label: title,
        group: "Go to",
        keys: [`g ${key}`],
        run: () => go(routeTo(view)),
      }),
    ),
    { label: "Command palette", group: "General", keys: ["Mod+k"], run: showPalette, isMotion: true },
    { label: "Keyboard shortcuts", group: "General", keys: ["?"], run: showShortcuts },
    { label: "Switch light and dark", group: "General", run: toggleScheme },
    { label: "Sign out", group: "General", run: leave },
  ]);

  return (
    <div class="console">
      <header class="sidebar">
        <div class="brand">
          <img src="icon.svg" alt="" width="22" height="22" /> Friction
        </div>
        <Button label="Commands" icon="search" hint="Mod+k" onClick={showPalette} />
        <nav aria-label="Views">
          {PAGES.map(({ view, title, icon }) => (
            <Link key={view} to={routeTo(view)} isCurrent={view === current.view}>
              <Icon name={icon} /> {title}
            </Link>
          ))}
        </nav>
        <p class="me" title="Your changes are signed with this name">
          {me && [
            <Icon key="icon" name="person" />,
            <span key="as" class="unseen">
              Signed in as{" "}
            </span>,
            me.name,
          ]}
        </p>
        <div class="tools">
          <Button label="Keyboard shortcuts" icon="keyboard" look="icon" onClick={showShortcuts} />
          <Button label="Switch light and dark" icon="contrast" look="icon" onClick={toggleScheme} />
          <Button label="Sign out" icon="leave" look="icon" onClick={leave} />
        </div>
      </header>
      <main>{PAGES.map(({ view, Body }) => view === current.view && <Body key={view} />)}</main>
      <Notices />
      <OpenDialog />
    </div>
  );
}
