import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FAILURES_PER_MINUTE } from "../../../adapters/http/auth.ts";
import { line, makeHome, put } from "../../support/home.ts";
import { client } from "../../support/http.ts";
import { serveHere } from "./rig.ts";

const PUBLIC = ["/healthz", "/readyz", "/slack/events", "/*"];
const FOR_AGENTS =
  /^(\/api(\/plugins)?\/friction(\/|\/resolve|\/me|\/entries|\/events)?|\/openapi.json|\/mcp|\/hooks\/claude-code)$/;

function serveEverything(home = makeHome()) {
  put(home.path("console/index.html"), "<title>console</title>");
  return serveHere(home, {
    platformRoutes: [
      { path: "/slack/events", summary: "Signed by Slack", listener: (_request, response) => response.end() },
    ],
  });
}

test("every route but the public ones refuses a missing or wrong token", async () => {
  const { app, routes, token, asAgent, log } = await serveEverything();
  const agent = await asAgent("a");
  expect(routes.length).toBeGreaterThan(30);
  let address = 0;
  for (const { method, url } of routes) {
    // Each comes from an address of its own, or the rate limit would answer first.
    const status = async (authorization = "") =>
      (await app.inject({ method, url, headers: { authorization }, remoteAddress: `127.0.1.${address}` })).statusCode;
    address++;
    if (PUBLIC.includes(url)) {
      expect([200, 404], url).toContain(await status());
      continue;
    }
    for (const wrong of ["", "Bearer", "Bearer wrong", `Bearer ${token}x`, `Basic ${token}`, token]) {
      expect(await status(wrong), `${method} ${url} ${wrong}`).toBe(401);
    }
    if (!FOR_AGENTS.test(url)) expect(await status(`Bearer ${agent.token}`), `${method} ${url}`).toBe(403);
  }
  expect(log.lines).toEqual([]);
});

test("OpenAPI describes every route, and says which are public", async () => {
  const { routes, call } = await serveEverything();
  const { paths } = (await call("GET", "/openapi.json")).body;
  for (const { method, url } of routes.filter(({ method, url }) => method !== "HEAD" && url !== "/*")) {
    const operation = (paths[url] ?? paths[`${url}/`])?.[method.toLowerCase()];
    expect(operation?.summary, `${method} ${url}`).toBeTruthy();
    expect(operation.security, url).toEqual(PUBLIC.includes(url) ? [] : undefined);
  }
  const list = (paths["/api/friction"] ?? paths["/api/friction/"]).get;
  expect(list.parameters.map(({ name }) => name)).toEqual(expect.arrayContaining(["kind", "plot", "ids", "agents"]));
  expect(list.parameters.filter(({ required }) => required)).toEqual([]);
});

test("failed attempts are limited, and a valid token still gets in", async () => {
  const api = await serveHere(makeHome());
  const stranger = client(api.url, "wrong");
  for (let attempt = 0; attempt < FAILURES_PER_MINUTE; attempt++) expect((await stranger.get()).status).toBe(401);
  const limited = await stranger.get();
  expect([limited.status, Number(limited.headers.get("retry-after")) > 0]).toEqual([429, true]);
  expect((await api.get()).status).toBe(200);
  expect((await (await api.asAgent("a")).get()).status).toBe(200);
});

test("an agent's token reads and changes only the entries with its name", async () => {
  const home = makeHome();
  const others = [
    line("shared", { agent: "b", detail: "b's detail", severity: "major", tool: "b-tool" }),
    line("only b", { agent: "b" }),
    line("other case", { agent: "A" }),
    line("unnamed"),
  ];
  home.append(line("shared", { agent: "a", detail: "mine" }), ...others);
  const api = await serveHere(home);
  const a = await api.asAgent("a");
  const ids = (await api.get()).body.items.map(({ id }) => id);

  for (const query of ["plot=2", "resolved=true", "grouped=false", `ids=${ids}`, "agent=A"]) {
    const { body, text } = await a.get(`?agents=true&${query}`);
    expect(body).toMatchObject({ total: 1, counts: { harness: 1 }, agents: ["a"] });
    expect(body.items[0]).toMatchObject({ detail: "mine", severity: "minor", tool: "" });
    expect(text).not.toMatch(/b's|"b"|unnamed/);
  }
  for (const query of ["agent=b", "q=detail", "q=b-tool", "severity=major"]) {
    expect((await a.get(`?${query}`)).body.total, query).toBe(0);
  }

  expect((await a.post("/resolve", { summary: "only b" })).body.changed).toBe(0);
  expect((await a.post("/resolve", { summary: "shared", agent: "b" })).body.changed).toBe(0);
  expect((await a.post("/resolve", { id: ids[1] })).status).toBe(404);
  expect((await a.post("/resolve", { ids })).body).toMatchObject({ changed: 1, missing: ids.slice(1) });
  expect(readFileSync(home.ledger, "utf8").endsWith(others.join(""))).toBe(true);
  expect(home.entries()[0].resolved_by).toBe("agent:a");

  const { resolved_at } = (await api.post("/resolve", { ids })).body;
  expect((await a.post("/resolve", { resolved: false, resolved_at })).body.changed).toBe(0);
});

test("the console's files are public, under a policy that holds over plain HTTP", async () => {
  const home = makeHome();
  put(home.path("beside.txt"), "private");
  put(home.path("console/assets/app.js"), "export {}");
  const { url, app } = await serveEverything(home);
  const visitor = client(url, undefined);
  const { text, headers } = await visitor.call("GET", "/?q=x");
  expect(text).toContain("console");
  expect(headers.get("content-security-policy")).toMatch(/default-src 'none';script-src 'self';/);
  expect([...headers].join()).not.toMatch(/upgrade-insecure|unsafe-|strict-transport|opener-policy|agent-cluster/);
  expect((await visitor.call("GET", "/assets/app.js")).headers.get("content-type")).toContain("javascript");
  expect(await visitor.call("GET", "/nothing")).toMatchObject({ status: 404, body: { error: expect.any(String) } });
  expect([403, 404]).toContain((await app.inject("/..%2fbeside.txt")).statusCode);
  expect((await visitor.get()).status).toBe(401);
});
