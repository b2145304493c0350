import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const DOCS = "https://docs.github.com/rest";
/** The oldest API version. Until it is retired, answers in it carry a notice; then a request that names it gets 410. */
const OLDEST = { version: "2022-11-28", retired: Date.parse("2028-03-10T00:00:00Z") };
const NOTICE = { deprecation: "Tue, 10 Mar 2026 00:00:00 GMT", sunset: new Date(OLDEST.retired).toUTCString() };
const LIMITS = { title: 256, body: 65_536, page: 100 };

/** GitHub's times are whole seconds. */
const stamp = (time) => new Date(time).toISOString().replace(/\.\d+/, "");
const failure = (status, message, more = {}) => ({
  status,
  body: { message, documentation_url: DOCS, status: String(status), ...more },
});
const invalid = (field, code) => failure(422, "Validation Failed", { errors: [{ resource: "Issue", field, code }] });

/** The issues API of one repository, at the paths of an Enterprise Server. It has no search, which lags anyway. */
export async function startGitHub({ repo = "acme/agents", token = "test-token", clock = Date.now } = {}) {
  const faults = [];
  const github = {
    repo,
    token,
    site: "",
    apiUrl: "",
    issues: [],
    /** "METHOD path status" for each request. */
    requests: [],
    /** The primary rate limit. A 304 does not count against it. */
    quota: { remaining: 5000, reset: Math.ceil(clock() / 1000) + 3600 },
    /** Requests that use it are redirected. */
    formerName: "",
    hasIssues: true,
    mayWrite: true,
    add({ title, body = null }) {
      const number = github.issues.length + 1;
      const html_url = `${github.site}/${repo}/issues/${number}`;
      const repository_url = `${github.apiUrl}/repos/${repo}`;
      const issue = {
        number,
        html_url,
        repository_url,
        title,
        body,
        state: "open",
        state_reason: null,
        closed_at: null,
      };
      github.issues.push({ ...issue, updated_at: stamp(clock()), posted: [] });
      return github.issues.at(-1);
    },
    close: (number, state_reason = "completed") =>
      edit(number, { state: "closed", state_reason, closed_at: stamp(clock()) }),
    /** Moves an issue to another repository, where it has another number. */
    transfer(number, to, newNumber) {
      const html_url = `${github.site}/${to}/issues/${newNumber}`;
      edit(number, { number: newNumber, html_url, repository_url: `${github.apiUrl}/repos/${to}` });
    },
    reopen: (number) => edit(number, { state: "open", state_reason: "reopened", closed_at: null }),
    /** The next request with this method takes effect, and its connection is then cut. */
    loseAnswer: (method) => faults.push({ method, isLost: true }),
    /** The same, but half-way through the answer's body. */
    cutAnswer: (method) => faults.push({ method, isCut: true }),
    /** The next request with this method is sent back to its own address with a 301, as by a proxy. */
    redirect: (method) => faults.push({ method, isRedirected: true }),
    /** The next request with this method has no effect. */
    fail: (method, status) => faults.push({ method, answer: failure(status, "Server Error") }),
    secondaryLimit(method, { status = 403, retryAfter = undefined } = {}) {
      const answer = failure(status, "You have exceeded a secondary rate limit. Please wait a few minutes.");
      faults.push({ method, answer: { ...answer, headers: retryAfter ? { "retry-after": retryAfter } : {} } });
    },
  };
  const edit = (number, fields) => Object.assign(github.issues[number - 1], fields, { updated_at: stamp(clock()) });
  const shown = ({ posted, ...fields }) => ({ ...fields, comments: posted?.length });

  function pageOf(all, url) {
    const since = Date.parse(url.searchParams.get("since") ?? "1970-01-01T00:00:00Z");
    const items = all.filter(({ updated_at }) => Date.parse(updated_at) >= since);
    const size = Math.min(LIMITS.page, Number(url.searchParams.get("per_page") ?? 30));
    // Only the link header says how to reach the next page.
    const start = Number(atob(url.searchParams.get("after") ?? ""));
    url.searchParams.set("after", btoa(String(start + size)));
    const headers = start + size < items.length ? { link: `<${url}>; rel="next"` } : {};
    return { status: 200, headers, body: items.slice(start, start + size).map(shown) };
  }

  function route(method, url, sent) {
    const [, named, number, comments] =
      /^\/api\/v3\/repos\/([^/]+\/[^/]+)\/issues(?:\/(\d+)(\/comments)?)?$/.exec(url.pathname) ?? [];
    if (url.pathname === "/api/v3/rate_limit") return { status: 200, body: { rate: github.quota } };
    const addressOf = (one) => `${one.repository_url}/issues/${one.number}`;
    const exact = github.issues.find((one) => addressOf(one) === `${github.apiUrl}/repos/${named}/issues/${number}`);
    const issue = exact ?? github.issues[Number(number) - 1];
    if (named && named === github.formerName) {
      const headers = { location: url.href.replace(named, repo) };
      return { ...failure(method === "GET" ? 301 : 307, "Moved Permanently"), headers };
    }
    if (!exact && (named?.toLowerCase() !== repo || (number && !issue))) return failure(404, "Not Found");
    if (issue && !exact && !issue.repository_url.endsWith(repo)) {
      const redirect = { ...failure(301, "Moved Permanently"), headers: { location: addressOf(issue) } };
      return comments ? failure(404, "Not Found") : redirect;
    }
    if (issue?.isDeleted) return failure(410, "This issue was deleted");
    if (method === "GET") {
      if (comments) return pageOf(issue.posted, url);
      if (issue) return { status: 200, body: shown(issue) };
      const state = url.searchParams.get("state") ?? "open";
      return pageOf(github.issues.filter((one) => state === "all" || one.state === state).reverse(), url);
    }
    if (!github.mayWrite) return failure(403, "Resource not accessible by personal access token");
    if (!github.hasIssues) return failure(410, "Issues has been disabled in this repository.");
    if (sent.body?.length > LIMITS.body) return invalid("body", "custom");
    if (comments) {
      const html_url = `${issue.html_url}#issuecomment-${issue.posted.length + 1}`;
      issue.posted.push({ html_url, body: sent.body, updated_at: stamp(clock()) });
      issue.updated_at = stamp(clock());
      return { status: 201, body: issue.posted.at(-1) };
    }
    if (!sent.title?.trim()) return invalid("title", "missing_field");
    return sent.title.length > LIMITS.title
      ? invalid("title", "invalid")
      : { status: 201, body: shown(github.add(sent)) };
  }

  function answer({ method, url, headers }, sent) {
    const { quota } = github;
    if (clock() >= quota.reset * 1000)
      Object.assign(quota, { remaining: 5000, reset: Math.ceil(clock() / 1000) + 3600 });
    if (!headers["user-agent"]) return failure(403, "Request forbidden by administrative rules.");
    if (headers.authorization?.replace(/^(bearer|token) /i, "") !== token) return failure(401, "Bad credentials");
    if (headers["x-github-api-version"] === OLDEST.version && clock() >= OLDEST.retired) return failure(410, "Gone");
    if (quota.remaining === 0) return failure(403, "API rate limit exceeded for user ID 1.");
    const result = route(method, new URL(url, github.site), sent);
    const etag = `W/"${createHash("sha256").update(JSON.stringify(result.body)).digest("hex")}"`;
    if (result.status === 200 && headers["if-none-match"] === etag) return { status: 304, headers: { etag } };
    quota.remaining--;
    return { ...result, headers: { ...result.headers, etag } };
  }

  const server = createServer(async (request, response) => {
    const sent = request.method === "POST" ? await json(request) : {};
    const at = faults.findIndex(({ method }) => method === request.method);
    const [fault] = at < 0 ? [] : faults.splice(at, 1);
    if (fault?.isRedirected) return response.writeHead(301, { location: request.url }).end();
    const { status, headers, body } = fault?.answer ?? answer(request, sent);
    github.requests.push(`${request.method} ${request.url.split("?")[0].replace(/.*\/issues/, "/issues")} ${status}`);
    if (fault?.isLost) return request.socket.destroy();
    response.writeHead(status, {
      "content-type": "application/json; charset=utf-8",
      "x-ratelimit-remaining": github.quota.remaining,
      "x-ratelimit-reset": github.quota.reset,
      ...(clock() < OLDEST.retired && NOTICE),
      ...headers,
    });
    if (fault?.isCut) return response.write("{", () => request.socket.destroy());
    response.end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  github.site = `http://127.0.0.1:${server.address().port}`;
  github.apiUrl = `${github.site}/api/v3`;
  return github;
}
