import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { connect } from "node:net";
import { TLSSocket } from "node:tls";
import { onTestFinished } from "vitest";
import { makeCertificate } from "../support/certificate.ts";

/** Nothing listens here, so a client that goes past the proxy is refused without leaving this machine. */
export const FAR = "127.0.0.2";
const LOGIN = "agent:p@ss word";

/** A forward proxy that asks for a password, and reaches only the loopback fakes that were put `behind` it. */
export async function startProxy(folder) {
  const { cert, key } = makeCertificate(folder, "far", `IP:${FAR}`);
  const [ports, sockets] = [new Set(), new Set()];

  /** The status with which to refuse a request, if any. */
  function refusal({ headers }, { hostname, port }) {
    if (headers["proxy-authorization"] !== `Basic ${btoa(LOGIN)}`) return 407;
    return hostname === FAR && ports.has(port) ? undefined : 403;
  }

  const server = createServer((request, response) => {
    const { hostname, port, pathname, search } = new URL(request.url);
    proxy.asked.push(`${request.method} ${port}`);
    const status = refusal(request, { hostname, port });
    if (status) return response.writeHead(status).end();
    const target = {
      host: "127.0.0.1",
      port,
      path: pathname + search,
      method: request.method,
      headers: request.headers,
    };
    const sent = forward(target, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    request.pipe(sent.on("error", () => response.destroy()));
  });
  server.on("connect", (request, near) => {
    const target = new URL(`http://${request.url}`);
    proxy.asked.push(`CONNECT ${target.port}`);
    near.on("error", () => {});
    const status = refusal(request, target);
    if (status) return near.end(`HTTP/1.1 ${status} Refused\r\nContent-Length: 0\r\n\r\n`);
    near.write("HTTP/1.1 200 OK\r\n\r\n");
    // The fakes speak plain HTTP, so the tunnel's far end adds the TLS that the real services have.
    const secure = new TLSSocket(near, { isServer: true, cert: readFileSync(cert), key: readFileSync(key) });
    const far = connect(Number(target.port), "127.0.0.1");
    for (const [from, to] of [
      [secure, far],
      [far, secure],
    ]) {
      sockets.add(from.on("error", () => to.destroy()));
      from.pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    for (const socket of sockets) socket.destroy();
  });

  const url = `http://${LOGIN.split(":").map(encodeURIComponent).join(":")}@127.0.0.1:${server.address().port}`;
  const proxy = {
    url,
    env: { HTTPS_PROXY: url, NODE_EXTRA_CA_CERTS: cert },
    /** "METHOD port" for each request. */
    asked: [],
    /** The address at which the proxy, and only the proxy, reaches this fake. */
    behind(address, scheme = "https") {
      ports.add(new URL(address).port);
      return address.replace(/^\w+:\/\/127\.0\.0\.1/, `${scheme}://${FAR}`);
    },
  };
  return proxy;
}
