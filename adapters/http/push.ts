import { isUtf8 } from "node:buffer";
import { z } from "zod";
import type { Hub } from "../../src/hub/hub.ts";
import { MOST_TOLD, OPERATOR, PUSH_BODY_LIMIT, type PushedLine } from "../../src/hub/protocol.ts";
import { splitLines } from "../../src/ledger/jsonl/line.ts";
import { action, added, answersPage, changed, greeting, keys, logPage, missing, told } from "../push/shapes.ts";
import type { App } from "./app.ts";
import type { Bearer } from "./auth.ts";
import { Refusal } from "./errors.ts";
import { described } from "./shapes.ts";

const config = { access: "operator or push" } as const;
const cursor = z.string().default("").describe("From the last page that was read; none for the start");

const machineOf = ({ grant }: Bearer) => grant?.name ?? OPERATOR;

/** `hub` is called for each request, so that a server that nobody pushes to does no work for it. */
export async function addPush(app: App, hub: () => Hub): Promise<void> {
  app.get("/push", { config, schema: described("Begin a push", greeting) }, ({ bearer }) =>
    hub().greet(machineOf(bearer)),
  );

  const asking = { ...described("Which of these entries the hub lacks", missing), body: z.object({ keys }) };
  app.post("/push/missing", { config, schema: asking }, async ({ bearer, body }) => ({
    missing: await hub().missing(machineOf(bearer), body.keys),
  }));

  const body = z.object({ cursor, actions: z.array(action) });
  const sending = { ...described("Send a machine's resolves and reopens", changed), body };
  app.post("/push/log", { config, schema: sending }, async ({ bearer, body }) => ({
    changed: await hub().triage(machineOf(bearer), body.cursor, body.actions),
  }));

  const pulling = { ...described("Read the hub's resolves and reopens", logPage), querystring: z.object({ cursor }) };
  app.get("/push/log", { config, schema: pulling }, ({ bearer, query }) => hub().log(machineOf(bearer), query.cursor));

  const heard = z.object({ version: z.string().default(""), told: z.array(told).max(MOST_TOLD).default([]) });
  const exchanging = { ...described("Take the replies and hints for a machine's agents", answersPage), body: heard };
  app.post("/push/answers", { config, schema: exchanging }, ({ bearer, body }) =>
    hub().answers(machineOf(bearer), body.version, body.told),
  );

  await app.register(async (lines: App) => addLines(lines, hub));
}

/** Its body is not JSON, which would escape every line a second time. */
function addLines(app: App, hub: () => Hub): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, bytes, done) => done(null, bytes));
  const body = z.unknown().meta({ type: "string", description: "On each line an id, a tab and a ledger line" });
  const schema = { ...described("Add a machine's entries", added), body, consumes: ["text/plain"] };
  app.post("/push/entries", { config, schema, bodyLimit: PUSH_BODY_LIMIT }, async ({ bearer, body }) => {
    if (!Buffer.isBuffer(body) || !isUtf8(body)) throw new Refusal(400, "The body must be lines of UTF-8.");
    return { added: await hub().add(machineOf(bearer), splitLines(body).map(pushedLine)) };
  });
}

/** Each line is decoded by itself, since one wide character would make a string of them all twice the size. */
function pushedLine(bytes: Buffer): PushedLine {
  const line = bytes.toString();
  const tab = line.indexOf("\t");
  return { id: tab < 0 ? line : line.slice(0, tab), text: line.slice(tab + 1).trim() };
}
