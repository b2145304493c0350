import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { z } from "zod";
import type { Core } from "../../src/core.ts";
import { KINDS, SEVERITIES } from "../../src/ledger/entry.ts";
import { SECOND } from "../../src/text/time.ts";
import type { App } from "./app.ts";
import { failure } from "./shapes.ts";

const CHANGES = ["recorded", "resolved", "reopened"];

/** No label holds text from an entry, so agents can't make series without end. */
export function addMetrics(app: App, core: Core): void {
  const registry = new Registry();
  const named = (name: string, help: string, ...labelNames: string[]) => {
    return { name: `friction_${name}`, help, labelNames, registers: [registry] };
  };
  const signals = new Gauge(named("open_signals", "Open signals", "kind", "severity"));
  const entries = new Gauge(named("open_entries", "Open entries, by their signal's severity", "kind", "severity"));
  const stored = new Gauge(named("ledger_entries", "Entries in a ledger, open or not", "ledger"));
  const skipped = new Gauge(named("ledger_skipped_lines", "Lines of a ledger that are not entries", "ledger"));
  const readable = new Gauge(named("ledger_up", "1 if a ledger can be read", "ledger"));
  const changes = new Counter(
    named("entries_total", "Entries recorded, resolved or reopened since the start", "change"),
  );
  const requests = new Histogram({
    ...named("http_request_duration_seconds", "Time to answer a request", "method", "route", "status"),
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5],
  });

  for (const change of CHANGES) changes.inc({ change }, 0);
  const unsubscribe = core.backlog.onChange(({ arrival, entries }) => {
    if (arrival === "history") return;
    for (const change of CHANGES) changes.inc({ change }, entries.filter(({ type }) => type === change).length);
  });
  app.addHook("onClose", async () => unsubscribe());
  app.addHook("onResponse", ({ method, routeOptions }, reply, done) => {
    requests.observe({ method, route: routeOptions.url ?? "", status: reply.statusCode }, reply.elapsedTime / SECOND);
    done();
  });

  function measure(): void {
    const open = [...core.backlog.signals.all.values()].filter((signal) => signal.open);
    for (const labels of KINDS.flatMap((kind) => SEVERITIES.map((severity) => ({ kind, severity })))) {
      const alike = open.filter(
        ({ subject, severity }) => subject.kind === labels.kind && severity === labels.severity,
      );
      signals.set(labels, alike.length);
      entries.set(
        labels,
        alike.reduce((sum, { count }) => sum + count, 0),
      );
    }
    for (const gauge of [stored, skipped, readable]) gauge.reset();
    for (const { location: ledger, store } of core.backlog.ledgers) {
      const health = store.health();
      stored.set({ ledger }, health.entries);
      skipped.set({ ledger }, health.skippedCount);
      readable.set({ ledger }, health.error ? 0 : 1);
    }
  }

  const response = { 200: { content: { "text/plain": { schema: z.string() } } }, default: failure };
  app.get("/metrics", { schema: { summary: "Prometheus metrics", response } }, async (_request, reply) => {
    // The default metrics sample the event loop a hundred times a second, so they start at the first scrape.
    if (!registry.getSingleMetric("process_start_time_seconds")) collectDefaultMetrics({ register: registry });
    await core.catchUpBriefly();
    measure();
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}
