import { onTestFinished } from "vitest";
import { friction, serve } from "./process.ts";

/** Calls a server with one token. A body that is not text or bytes is sent as JSON. */
export function client(url, token) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  async function call(method, path, body = undefined) {
    const isRaw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(url + path, {
      method,
      headers: body === undefined ? headers : { ...headers, "content-type": "application/json" },
      body: isRaw ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text !== "" && response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }
  return {
    url,
    token,
    call,
    /** These three take a path under /api/friction. */
    get: (path = "") => call("GET", `/api/friction${path}`),
    post: (path, body) => call("POST", `/api/friction${path}`, body),
    patch: (path, body) => call("PATCH", `/api/friction${path}`, body),
    /** An event stream that fills `events` and `text` as they arrive. */
    async follow(query = "") {
      const stop = new AbortController();
      onTestFinished(() => stop.abort());
      const response = await fetch(`${url}/api/friction/events${query}`, { headers, signal: stop.signal });
      const stream = {
        text: "",
        isEnded: false,
        get events() {
          const frames = [...stream.text.matchAll(/^event: (.*)\ndata: (.*)\n\n/gm)];
          return frames.map(([, type, data]) => ({ type, ...JSON.parse(data) }));
        },
      };
      const read = async () => {
        for await (const text of response.body.pipeThrough(new TextDecoderStream())) stream.text += text;
      };
      const end = () => {
        stream.isEnded = true;
      };
      read().then(end, end);
      return stream;
    },
  };
}

export const urlOf = (server) => /Console and API: (\S+)/.exec(server.stdout)[1];

/** The built server on a free port, with a client that holds the operator's token. */
export async function serveHttp(home, options = {}) {
  const server = await serve(home, options);
  const url = urlOf(server);
  const token = async (...args) => (await friction(home, ["token", ...args], { env: options.env })).stdout.trim();
  return {
    server,
    ...client(url, options.env?.FRICTION_TOKEN ?? home.env.FRICTION_TOKEN ?? (await token("show"))),
    /** A client with a new token for this agent. */
    asAgent: async (name) => client(url, await token("create", name)),
  };
}
