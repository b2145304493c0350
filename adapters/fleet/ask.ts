import type { Response } from "undici";
import { type Narrowings, narrowingsIn } from "../../src/backlog/filter-table.ts";
import type { Member } from "../../src/config/schema.ts";
import { messageOf } from "../../src/errors.ts";
import type { FleetSignal, MemberBacklog } from "../../src/fleet/member.ts";
import { SECOND, showDuration } from "../../src/text/time.ts";
import { fetchFor, whyUnanswered } from "../network.ts";
import { page, signalOf } from "./page.ts";

/** For all of one member's pages together. */
const TIME_LIMIT = 4 * SECOND;
const SIZE_LIMIT_MIB = 64;
const PAGE_SIZE = 500;

/** Asks for a member's open signals, on a path that every version serves. If a later page fails, the earlier ones stand. */
export async function askMember(
  member: Member,
  env: NodeJS.ProcessEnv,
  timeLimit = TIME_LIMIT,
  narrowings: Narrowings = {},
): Promise<MemberBacklog> {
  const signal = AbortSignal.timeout(timeLimit);
  const request = { headers: headersFor(member, env), redirect: "manual", signal } as const;
  const allowance = { bytes: SIZE_LIMIT_MIB * 2 ** 20 };
  const url = new URL(member.url);
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/api/friction`;
  url.search = `grouped=true&limit=${PAGE_SIZE}`;
  for (const [name, value] of narrowingsIn(narrowings)) url.searchParams.set(name, value);

  // Pages can overlap while entries arrive. The key is the summary as sent: two may be equal once we mask them.
  const found = new Map<string, FleetSignal>();
  let last: ReturnType<typeof page.parse> | undefined;
  for (let offset = 0; ; ) {
    try {
      last = await pageFrom(await fetchFor(env)(url, request), allowance);
    } catch (error) {
      if (last) break;
      throw new Error(signal.aborted ? `it did not answer within ${showDuration(timeLimit)}.` : causeOf(error));
    }
    const [ignored] = narrowingsIn(narrowings).find(([name]) => !last?.narrowed_by.includes(name)) ?? [];
    if (ignored) return { signals: [], total: 0, warnings: [`it has no ${ignored}: filter, so it is left out.`] };
    const before = found.size;
    for (const item of last.items) {
      const one = signalOf(item, member.name);
      if (one) found.set(JSON.stringify([one.kind, (item as { summary: unknown }).summary]), one);
    }
    if (found.size === 0 && last.items.length > 0) throw new Error("its items are not open signals.");
    const canPage = last.offset === offset;
    offset += last.items.length;
    if (!canPage || found.size === before || offset >= last.total) break;
    url.searchParams.set("offset", String(offset));
  }
  return { signals: [...found.values()], total: last.total, warnings: last.warnings };
}

function headersFor({ token_env }: Member, env: NodeJS.ProcessEnv): Record<string, string> {
  if (!token_env) return {};
  const token = env[token_env]?.trim();
  if (!token) throw new Error(`${token_env} is not set.`);
  // `fetch` would quote the token in its error.
  if (!/^[ -~]+$/.test(token)) throw new Error(`${token_env} holds characters that a header can't.`);
  return { authorization: `Bearer ${token}` };
}

async function pageFrom({ status, body }: Response, allowance: { bytes: number }) {
  if (status !== 200) {
    await body?.cancel();
    if (status === 401 || status === 403) throw new Error(`it answered ${status}. Check its token_env.`);
    throw new Error(`it answered ${status}${status >= 300 && status < 400 ? ", and redirects are not followed" : ""}.`);
  }
  const chunks: Uint8Array[] = [];
  for await (const chunk of body ?? []) {
    allowance.bytes -= chunk.length;
    if (allowance.bytes < 0) throw new Error(`its answer passes the limit of ${SIZE_LIMIT_MIB} MiB.`);
    chunks.push(chunk);
  }
  try {
    return page.parse(JSON.parse(new TextDecoder().decode(Buffer.concat(chunks))));
  } catch {
    throw new Error("its answer is not a friction list.");
  }
}

/** Only an error of `fetch` has a cause. */
const causeOf = (error: unknown): string =>
  (error as Error).cause ? `the connection failed (${whyUnanswered(error)}).` : messageOf(error);
