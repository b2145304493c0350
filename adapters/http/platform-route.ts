import type { PlatformRoute } from "../platform.ts";
import type { App } from "./app.ts";

/** The platform's signature stands in for a token. It covers the body's bytes, so the listener reads them itself. */
export async function addPlatformRoute(app: App, { path, summary, listener }: PlatformRoute): Promise<void> {
  await app.register(async (unparsed) => {
    unparsed.removeAllContentTypeParsers();
    unparsed.addContentTypeParser("*", (_request, _body, done) => done(null));
    unparsed.post(path, { schema: { summary, security: [] }, config: { access: "public" } }, (request, reply) => {
      listener(request.raw, reply.hijack().raw);
    });
  });
}
