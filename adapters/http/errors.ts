import type { FastifyError, FastifyRequest } from "fastify";
import { UsageError } from "../../commands/grammar.ts";
import { BadEntry } from "../../src/backlog/ingest.ts";
import { BadSetting } from "../../src/config/edit.ts";
import { FrictionError } from "../../src/errors.ts";
import type { Log } from "../../src/log.ts";
import { clip } from "../../src/text/clip.ts";
import { mask } from "../../src/text/secrets.ts";
import type { App } from "./app.ts";

export const MIB = 1024 * 1024;

/** An answer other than success, with a message that is fit for whoever asked. */
export class Refusal extends Error {
  readonly statusCode: number;

  constructor(statusCode: number, message: string) {
    super(message);
    this.statusCode = statusCode;
  }
}

/** Shown to an agent in place of a cause that names the server's files. */
export const SEE_LOG = "The server could not do that. Its log has the cause.";

/** Makes every failure an `{error}` with a fitting status. */
export function answerErrors(app: App, log: Log): void {
  app.setNotFoundHandler((request, reply) =>
    reply.code(404).send({ error: `There is no such ${request.method} route. /openapi.json lists them.` }),
  );
  app.setErrorHandler((error: FastifyError, request, reply) => {
    const [status, message] = refusalOf(error, request) ?? failureOf(error, request, log);
    return reply.code(status).send({ error: clip(mask(message), 2000) });
  });
}

function refusalOf(error: FastifyError, request: FastifyRequest): [number, string] | undefined {
  if (error.validation) {
    const causes = error.validation.slice(0, 5).map(({ instancePath, message }) => {
      return `${instancePath.slice(1).replaceAll("/", ".") || error.validationContext}: ${message}`;
    });
    return [400, causes.join("; ")];
  }
  if (error.code === "FST_ERR_CTP_BODY_TOO_LARGE") {
    return [413, `The body is larger than the limit of ${request.routeOptions.bodyLimit / MIB} MiB.`];
  }
  if (error.code === "FST_ERR_CTP_INVALID_MEDIA_TYPE") return [415, "Content-Type is malformed. Use application/json."];
  if ([UsageError, BadEntry, BadSetting].some((kind) => error instanceof kind)) return [400, error.message];
  const status = error.statusCode ?? 500;
  return status < 500 || error instanceof Refusal ? [status, error.message] : undefined;
}

function failureOf(error: Error, request: FastifyRequest, log: Log): [number, string] {
  const isExpected = error instanceof FrictionError;
  // The route's pattern is logged, since the URL could hold a token.
  log.error(`${request.method} ${request.routeOptions.url} failed: ${isExpected ? error.message : error.stack}`);
  const isOperator = request.bearer && !request.bearer.grant;
  return [isExpected ? 503 : 500, isOperator ? error.message : SEE_LOG];
}
