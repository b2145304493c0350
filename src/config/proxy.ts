import { FrictionError } from "../errors.ts";

/** The proxy that a variable names. As in curl, the lower-case name comes first, and the scheme may be left out. */
export function proxyIn(env: NodeJS.ProcessEnv, variable: "HTTPS_PROXY" | "HTTP_PROXY"): URL | undefined {
  const name = env[variable.toLowerCase()]?.trim() ? variable.toLowerCase() : variable;
  const given = env[name]?.trim();
  if (!given) return undefined;
  const url = URL.parse(given.includes("://") ? given : `http://${given}`);
  if (url && /^https?:$/.test(url.protocol) && url.href.endsWith(`${url.host}/`)) return url;
  throw new FrictionError(
    `${name} is not usable. Its form is http://host:3128, with any user:password@ before the host percent-encoded.`,
  );
}
