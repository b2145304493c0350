import { hash, randomBytes } from "node:crypto";
import { ownedBy } from "../backlog/ownership.ts";
import type { Scope } from "../backlog/view.ts";
import { FrictionError } from "../errors.ts";
import type { State, StateDocument } from "../state/state.ts";
import { mask } from "../text/secrets.ts";

/**
 * An agent's token records under its name. A push token is a machine's, and records under any. An operator's
 * is one person's.
 */
const TOKEN_KINDS = ["agent", "push", "operator"] as const;

/** A token that the operator gave out. Only its hash is kept. */
export interface Grant {
  /** Tells apart the tokens of one name. */
  id: string;
  kind: (typeof TOKEN_KINDS)[number];
  name: string;
  hash: string;
  created: number;
}

const isGrant = (grant: Partial<Grant> | null) =>
  TOKEN_KINDS.some((kind) => kind === grant?.kind) &&
  [grant?.id, grant?.name, grant?.hash].every((text) => typeof text === "string");

const GRANTS: StateDocument<Grant[]> = {
  name: "tokens",
  version: 1,
  empty: [],
  hasShape: (value) => Array.isArray(value) && value.every(isGrant),
};

/** Kept as it is, unlike the others, because the sign-in link is made from it at every start. */
const OPERATOR_TOKEN: StateDocument<string> = {
  name: "operator-token",
  version: 1,
  empty: "",
  hasShape: (value) => typeof value === "string",
};

const newToken = () => `frc_${randomBytes(24).toString("hex")}`;

/** Tokens are compared by hash, so the time that a comparison takes says nothing about them. */
export const hashOf = (token: string): string => hash("sha256", token);

/** `FRICTION_TOKEN`, else the one that was generated the first time that anyone asked. */
export async function operatorToken(state: State, env: NodeJS.ProcessEnv): Promise<string> {
  const given = env.FRICTION_TOKEN?.trim();
  if (given && !/^[!-~]+$/.test(given)) {
    throw new FrictionError("FRICTION_TOKEN is sent in a header, so it must be ASCII with no spaces.");
  }
  return given || (await state.read(OPERATOR_TOKEN)) || state.update(OPERATOR_TOKEN, (kept) => kept || newToken());
}

export const SHARED_OPERATOR = "operator";

const NAME = /^[^\s\p{C}](?:[^\p{C}\u2028\u2029]{0,62}[^\s\p{C}])?$/u;

export async function createToken(state: State, { kind, name }: Pick<Grant, "kind" | "name">, now: number) {
  if (!NAME.test(name) || mask(name) !== name) {
    throw new FrictionError("A token's name is 1 to 64 printable characters, with no space at either end or secret.");
  }
  if (kind === "operator" && name === SHARED_OPERATOR) {
    throw new FrictionError(`"${name}" is whoever holds the shared token. Give the person's own name.`);
  }
  const token = newToken();
  const grant: Grant = { id: randomBytes(4).toString("hex"), kind, name, hash: hashOf(token), created: now };
  await state.update(GRANTS, (grants) => [...grants, grant]);
  return { token, grant };
}

export const listGrants = (state: State): Promise<Grant[]> => state.read(GRANTS);

export async function grantWith(state: State, hash: string): Promise<Grant | undefined> {
  return (await listGrants(state)).find((grant) => grant.hash === hash);
}

/** Revokes the token with this id, or every token with this name, and returns them. */
export async function revokeTokens(state: State, idOrName: string): Promise<Grant[]> {
  let revoked: Grant[] = [];
  await state.update(GRANTS, (grants) => {
    revoked = grants.filter(({ id, name }) => id === idOrName || name === idOrName);
    return grants.filter((grant) => !revoked.includes(grant));
  });
  return revoked;
}

/** What is counted for a scope is cached by its identity, so a token keeps one. */
const scopes = new WeakMap<Grant, Scope>();

/** The entries that a token reaches: an agent's own, or all that a machine pushed. */
export function scopeOf(grant: Grant): Scope {
  const { kind, name } = grant;
  const scope: Scope = scopes.get(grant) ?? (kind === "push" ? ({ pushedBy }) => pushedBy === name : ownedBy({ name }));
  scopes.set(grant, scope);
  return scope;
}
