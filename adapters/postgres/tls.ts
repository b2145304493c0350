import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { FrictionError } from "../../src/errors.ts";

// The driver gives these parameters other meanings than psql does, and providers write their URLs for psql.
export const TLS_PARAMETERS = ["sslmode", "sslrootcert", "sslcert", "sslkey"] as const;

/** False for a connection without TLS. */
export type Tls = ConnectionOptions | false;

/** Where there is none of these, Node's own list of authorities is used. */
const SYSTEM_BUNDLES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"];

/** The ways to connect that the URL allows, in the order in which psql would try them. */
export function tlsChoices(parameters: URLSearchParams, env: NodeJS.ProcessEnv): Tls[] {
  const given = (name: (typeof TLS_PARAMETERS)[number]) => parameters.get(name) || env[`PG${name.toUpperCase()}`];
  const isSystem = given("sslrootcert") === "system";
  // Anyone can get a certificate from a public authority, so it proves something only together with the host's name.
  const mode = isSystem ? "verify-full" : given("sslmode") || "prefer";
  if (mode === "disable") return [false];

  const read = (path: string | undefined) => (path ? readFileSync(path) : undefined);
  const usual = (name: string) => [join(homedir(), ".postgresql", name)].find(existsSync);
  const system = () => env.SSL_CERT_FILE || SYSTEM_BUNDLES.find(existsSync);
  const ca = read(isSystem ? system() : given("sslrootcert") || usual("root.crt"));
  const cert = read(given("sslcert") || usual("postgresql.crt"));
  const key = read(given("sslkey") || (cert && usual("postgresql.key")));
  const anyName = { ca, cert, key, rejectUnauthorized: ca !== undefined, checkServerIdentity: () => undefined };
  switch (mode) {
    case "allow":
      return [false, anyName];
    case "prefer":
      return [anyName, false];
    case "require":
    case "no-verify":
      return [anyName];
    case "verify-ca":
      if (ca) return [anyName];
      throw new FrictionError("sslmode=verify-ca needs sslrootcert, the file with the provider's certificate.");
    case "verify-full":
      return [{ ca, cert, key }];
    default:
      throw new FrictionError("sslmode must be disable, allow, prefer, require, verify-ca or verify-full.");
  }
}

export const NO_TLS = "does not support SSL";

/** What to do about a connection that failed, if TLS was the cause. */
export function tlsFix(cause: string): string | undefined {
  if (cause.includes(NO_TLS)) return "Turn TLS on at the server, or take sslmode out of the URL.";
  if (cause.includes("does not match certificate")) return "Use a host name that it lists, or sslmode=verify-ca.";
  if (/self.signed certificate|unable to (get|verify) .*certificate/.test(cause)) {
    return "Save the provider's CA certificate, and add sslrootcert=/its/path to the URL.";
  }
  return undefined;
}
