import { z } from "zod";
import { DEFAULTS } from "../../src/config/defaults.ts";
import { editFriction } from "../../src/config/edit.ts";
import type { Core } from "../../src/core.ts";
import type { App } from "./app.ts";
import { Refusal } from "./errors.ts";
import { failure, warnings } from "./shapes.ts";

// These shapes are loose, because the config file's schema checks the keys and their values.
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const value = z.union([scalar, z.array(scalar)], "expected text, a number, true, false or a list of them");
const keys = z.record(z.string(), value);

const settings = z.object({ friction: keys, defaults: keys, path: z.string(), warnings });
const body = z.strictObject({
  friction: z.record(z.string(), value.nullable()).describe("The keys to change; null brings a default back"),
});

export function addSettings(app: App, core: Core): void {
  const { config, paths } = core;
  const current = async () => {
    await config.refresh();
    const { friction } = config.settings;
    return { friction, defaults: DEFAULTS.friction, path: paths.config, warnings: [config.problem ?? []].flat() };
  };
  const response = { 200: settings, default: failure };
  app.get("/settings", { schema: { summary: "Read the friction: settings", response } }, current);
  app.patch("/settings", { schema: { summary: "Change the friction: settings", body, response } }, async ({ body }) => {
    await config.refresh();
    if (config.problem) throw new Refusal(409, `Mend the config file first. ${config.problem}`);
    if (Object.keys(body.friction).length > 0) await editFriction(paths, body.friction);
    return current();
  });
}
