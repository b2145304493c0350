import { isUtf8 } from "node:buffer";
import { messageOf } from "../../src/errors.ts";
import { objectEnd, withoutBulk } from "../../src/ledger/json-bytes.ts";
import type { App } from "./app.ts";
import { Refusal } from "./errors.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** The route takes large bodies and keeps little of them, so they are cut before they are parsed. */
    cutsBulk?: boolean;
  }
  interface FastifyRequest {
    /** The body as it was sent. Parsing would change some values, such as long numbers. */
    json: string;
  }
}

/** Reads every body as JSON, whatever type it claims: `curl -d` claims a form. */
export function readJsonBodies(app: App): void {
  app.decorateRequest("json", "");
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<Buffer>("*", { parseAs: "buffer" }, (request, bytes, done) => {
    if (!isUtf8(bytes)) return done(new Refusal(400, "The body is not UTF-8."));
    request.json = new TextDecoder().decode(request.routeOptions.config.cutsBulk ? withoutBulk(bytes) : bytes).trim();
    let value: unknown;
    try {
      value = request.json === "" ? undefined : JSON.parse(request.json);
    } catch (error) {
      return done(new Refusal(400, `The body is not valid JSON: ${messageOf(error)}`));
    }
    done(null, value);
  });
}

/** The text of each element of a valid JSON array; any other value stands for itself. */
export function elementsOf(json: string): string[] {
  if (!json.startsWith("[")) return [json];
  const bytes = Buffer.from(json);
  const edges = [0];
  objectEnd(bytes, 0, bytes.length, (comma) => edges.push(comma));
  const texts = edges.map((edge, index) => bytes.toString("utf8", edge + 1, edges[index + 1] ?? bytes.length - 1));
  return texts.filter((text) => text.trim() !== "");
}
