import type { TargetedSubmitEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../src/errors.ts";
import { request } from "../api/client.ts";
import { session, signIn } from "../api/session.ts";
import { Button, useBusy } from "../ui/button.tsx";
import { Problem } from "../ui/states.tsx";
import { complain, useTrouble } from "./notices.tsx";

// Only an operator may read the settings, so this turns an agent's token away too.
const check = (token: string) => request("/settings", { token });

/** Leaves no token in the address, where it would be bookmarked or shared. A stale one signs nobody out. */
export async function takeTokenFromAddress(): Promise<void> {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  history.replaceState(history.state, "", location.pathname + location.search);
  if (token === session.value.token) return;
  session.set({ token: session.value.token, isChecking: true });
  try {
    await check(token);
    signIn(token);
  } catch (error) {
    const kept = session.value.token;
    session.set({ token: kept, problem: messageOf(error) });
    if (kept) complain(new Error("The token in that link did not work. You are still signed in as before."));
  }
}

export function SignIn({ problem, isChecking }: { problem?: string; isChecking?: boolean }) {
  const [isBusy, start] = useBusy();
  const trouble = useTrouble();
  const [refusal, setRefusal] = useState<string>();
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    document.title = "Sign in · Friction";
    field.current?.focus();
  }, [isChecking]);

  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const token = String(form.get("token")).trim();
    start(() =>
      check(token).then(
        () => signIn(token, form.has("remember")),
        (error) => setRefusal(messageOf(error)),
      ),
    );
  }
  if (isChecking && !trouble) return null;
  return (
    <main class="sign-in">
      <form class="card" onSubmit={submit}>
        <img src="icon.svg" alt="" width="40" height="40" />
        <h1>Sign in to Friction</h1>
        <p class="muted">
          Paste your own token, or what <code>friction token show</code> prints where the server runs. If the server was
          started with <code>FRICTION_TOKEN</code>, use that value.
        </p>
        <input name="username" autocomplete="username" value="operator" hidden readOnly />
        <label class="field">
          Token
          <input ref={field} name="token" type="password" autocomplete="current-password" required />
        </label>
        <label class="check">
          <input name="remember" type="checkbox" /> Stay signed in on this device
        </label>
        <Problem text={(isBusy || isChecking ? trouble : undefined) ?? refusal ?? problem} />
        <Button label="Sign in" look="primary" type="submit" isBusy={isBusy} />
      </form>
    </main>
  );
}
