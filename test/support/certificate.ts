import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Writes a self-signed certificate for these names, such as "IP:127.0.0.1", and its key. */
export function makeCertificate(folder: string, name: string, ...names: string[]): { cert: string; key: string } {
  const [cert, key] = [join(folder, `${name}.crt`), join(folder, `${name}.key`)];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1".split(" ");
  const subject = ["-subj", `/CN=${name}`, "-addext", `subjectAltName=${names.join()}`];
  execFileSync("openssl", [...request, ...subject, "-out", cert, "-keyout", key], { stdio: "ignore" });
  return { cert, key };
}
