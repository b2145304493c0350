import { type Finding, passed } from "../../adapters/platform.ts";
import { proxyIn } from "../../src/config/proxy.ts";

/** Throws if a proxy's address can't be used. The origin has no password in it. */
export const checkProxies = (env: NodeJS.ProcessEnv): Finding[] =>
  (["HTTPS_PROXY", "HTTP_PROXY"] as const).flatMap((variable) => {
    const proxy = proxyIn(env, variable);
    return proxy ? [passed(`${variable} sends requests through ${proxy.origin}`)] : [];
  });
