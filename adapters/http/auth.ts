import rateLimit from "@fastify/rate-limit";
import type { Caller } from "../../commands/chat.ts";
import type { Core } from "../../src/core.ts";
import { MINUTE, SECOND } from "../../src/text/time.ts";
import { type Grant, grantWith, hashOf, SHARED_OPERATOR, scopeOf } from "../../src/tokens/tokens.ts";
import { within } from "../../src/within.ts";
import type { App } from "./app.ts";
import { Refusal } from "./errors.ts";

/** The kinds of token that each access lets in, and what it tells the others. */
const ACCESS = {
  operator: { kinds: ["operator"], needs: "an operator's token." },
  agent: { kinds: ["agent"], needs: 'an agent\'s token. "friction token create <agent>" makes one.' },
  "operator or push": {
    kinds: ["operator", "push"],
    needs: 'a push token. "friction token create <machine> --push" makes one.',
  },
  // A push token stands for a machine's agents.
  "operator or agent": { kinds: ["operator", "agent", "push"], needs: "a token." },
};

/** Who may call a route. One that doesn't say is the operator's alone. */
export type Access = "public" | keyof typeof ACCESS;

/** Whoever holds the request's token. */
export interface Bearer {
  caller: Caller;
  /** What confines an agent or a machine. Operators have none. */
  grant?: Grant & { kind: "agent" | "push" };
  /** The hash of a token that can be revoked. */
  revocable?: string;
}

declare module "fastify" {
  interface FastifyContextConfig {
    access?: Access;
  }
  interface FastifyRequest {
    /** Set on every route that is not public. */
    bearer: Bearer;
  }
}

export const FAILURES_PER_MINUTE = 20;
const LOOK_AGAIN_WITHIN = 2 * SECOND;

const operatorNamed = (name: string): Caller => ({ platform: "http", id: name, name });

function bearerOf(grant: Grant): Bearer {
  const { kind, name, hash: revocable } = grant;
  if (kind === "operator") return { revocable, caller: operatorNamed(name) };
  return {
    revocable,
    grant: { ...grant, kind },
    caller: { platform: "agent", id: name, name, agent: name, scope: scopeOf(grant) },
  };
}

/** Checks the token before a body is read. Only failures count against an address, so a valid token always gets in. */
export async function requireTokens(app: App, core: Core, operatorToken: string): Promise<void> {
  await app.register(rateLimit, { global: false });
  const countFailure = app.createRateLimit({ max: FAILURES_PER_MINUTE, timeWindow: MINUTE });
  const operatorHash = hashOf(operatorToken);

  async function identify(token: string): Promise<Bearer | undefined> {
    const hash = hashOf(token);
    if (hash === operatorHash) return { caller: operatorNamed(SHARED_OPERATOR) };
    const lookUp = () => grantWith(core.state, hash);
    // Another replica may have made it a moment ago, and a pusher that is refused does not try again.
    const grant = (await lookUp()) ?? (await within(LOOK_AGAIN_WITHIN, core.own.store.refresh()).then(lookUp));
    return grant && bearerOf(grant);
  }

  app.decorateRequest("bearer");
  app.addHook("onRequest", async (request, reply) => {
    const { access = "operator" } = request.routeOptions.config;
    if (access === "public" || request.is404) return;
    reply.header("cache-control", "no-store");
    const token = /^bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1];
    const bearer = token && (await identify(token));
    if (!bearer) {
      const limit = await countFailure(request);
      if (!limit.isAllowed && limit.isExceeded) {
        reply.header("retry-after", limit.ttlInSeconds);
        throw new Refusal(429, `Too many requests without a valid token. Wait ${limit.ttlInSeconds} s.`);
      }
      reply.header("www-authenticate", "Bearer");
      const problem = token ? "That token is unknown or was revoked." : 'Send "Authorization: Bearer <token>".';
      throw new Refusal(
        401,
        `${problem} The operator's is the server's FRICTION_TOKEN if that is set; else "friction token show" prints it.`,
      );
    }
    const { kinds, needs } = ACCESS[access];
    if (!kinds.includes(bearer.grant?.kind ?? "operator")) throw new Refusal(403, `This needs ${needs}`);
    bearer.caller.zone = () => request.headers["time-zone"]?.toString();
    request.bearer = bearer;
  });
}
