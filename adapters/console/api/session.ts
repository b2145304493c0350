import { Store } from "../store.ts";

const KEY = "friction.token";

interface Session {
  token?: string;
  /** Why the last token stopped working, or why a link's was refused. */
  problem?: string;
  /** A link's token is being tried. */
  isChecking?: boolean;
}

export const session = new Store<Session>({
  token: sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? undefined,
});

export function signIn(token: string, remember = false): void {
  sessionStorage.removeItem(KEY);
  (remember ? localStorage : sessionStorage).setItem(KEY, token);
  session.set({ token });
}

/** Forgets a token that the server refused. Another tab may have stored a newer one, which stays. */
export function dropToken(problem: string): void {
  for (const storage of [sessionStorage, localStorage])
    if (storage.getItem(KEY) === session.value.token) storage.removeItem(KEY);
  session.set({ problem });
}

function forget(): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(KEY);
  session.set({});
}

const otherTabs = new BroadcastChannel("friction.sign-out");
otherTabs.addEventListener("message", forget);

export function signOut(): void {
  forget();
  otherTabs.postMessage(null);
}
