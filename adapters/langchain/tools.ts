import { type StructuredTool, tool } from "langchain";
import { AGENT_TOOLS } from "../../commands/agent/tools.ts";
import { messageOf } from "../../src/errors.ts";
import type { FrictionOptions } from "../library/open-context.ts";
import { inThread, lazyContext } from "./lazy-context.ts";

/** `record_friction`, `friction_review`, `resolve_friction`, `vent` and `merge_friction`. They answer a failure in words, and never throw. */
export function frictionTools(options: FrictionOptions & { readOnly?: boolean } = {}): StructuredTool[] {
  const open = lazyContext(options);
  return AGENT_TOOLS.filter(({ isReadOnly }) => isReadOnly || !options.readOnly).map(
    ({ name, description, schema, run }) =>
      tool(
        (input, config) =>
          open().then(
            async (context) => (await run(inThread(context, config.configurable), input, config.signal)).text,
            messageOf,
          ),
        { name, description, schema },
      ),
  );
}
