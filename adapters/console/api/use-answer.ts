import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../src/errors.ts";
import { undone } from "../shell/notices.tsx";
import { useStore } from "../store.ts";
import { command } from "./client.ts";

export interface Asked<T> {
  /** The last answer stays while the next is on its way. */
  value?: T;
  error?: string;
  isLoading: boolean;
  reload(): void;
}

/** Asks again whenever `key` changes. */
export function useAnswer<T>(key: string, ask: () => Promise<T>): Asked<T> {
  const [round, setRound] = useState(0);
  const [state, setState] = useState<{ value?: T; error?: string; asked?: string }>({});
  const asked = `${round} ${key}`;
  useEffect(() => {
    let isWanted = true;
    ask().then(
      (value) => isWanted && setState({ value, asked }),
      (error) => isWanted && setState({ error: messageOf(error), asked }),
    );
    return () => {
      isWanted = false;
    };
  }, [asked]);
  return { ...state, isLoading: state.asked !== asked, reload: () => setRound((last) => last + 1) };
}

/** The `data` of a /friction command. It is asked for again after an undo, and when `changes` moves on. */
export const useData = <Data>(text: string, changes = 0, limit?: number): Asked<Data> =>
  useAnswer(`${useStore(undone)} ${changes} ${text}`, async () => (await command<Data>(text, limit)).data);
