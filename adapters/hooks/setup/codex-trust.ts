import { createHash } from "node:crypto";
import { fieldsOf } from "../harness.ts";
import type { InstalledHook } from "./hooks-file.ts";
import { readToml } from "./settings-files.ts";

const DEFAULT_TIMEOUT = 600;

/** The hooks that Codex skips in silence. It keeps a hash of each one that the user accepted, by its place in the file. */
export function untrustedHooks(hooks: InstalledHook[], hooksFile: string, configToml: string): InstalledHook[] {
  const states = fieldsOf(fieldsOf(readToml(configToml).hooks).state);
  return hooks.filter(({ event, command, group, hook, position }) => {
    const name = event.replace(/\B(?=[A-Z])/g, "_").toLowerCase();
    const { timeout = DEFAULT_TIMEOUT, statusMessage, additionalContextLimit } = hook;
    // Codex sorts the keys before it hashes.
    const handler = {
      additionalContextLimit,
      async: hook.async ?? false,
      command,
      statusMessage,
      timeout,
      type: "command",
    };
    const identity = JSON.stringify({ event_name: name, hooks: [handler], matcher: group.matcher });
    const { trusted_hash, enabled } = fieldsOf(states[[hooksFile, name, ...position].join(":")]);
    return enabled === false || trusted_hash !== `sha256:${createHash("sha256").update(identity).digest("hex")}`;
  });
}
