import * as z from "zod";
import { disabledNotice } from "../../src/capture/vent.ts";
import { FrictionError, messageOf } from "../../src/errors.ts";
import { KINDS, OWNERS, SEVERITIES } from "../../src/ledger/entry.ts";
import { OWNER_GUIDE } from "../../src/ledger/owners.ts";
import { inert } from "../../src/text/inert.ts";
import { mask } from "../../src/text/secrets.ts";
import { SECOND } from "../../src/text/time.ts";
import { FILTERS } from "../filters.ts";
import { type AgentContext, settingsOf } from "./context.ts";
import { merge } from "./merge.ts";
import { record } from "./record.ts";
import { resolve } from "./resolve.ts";
import { knownText, recordedResult, resolvedResult, reviewResult, type ToolResult } from "./results.ts";
import { review } from "./review.ts";
import { dueFor, untold } from "./untold.ts";
import { vent } from "./vent.ts";

/** A tool for a model, whichever framework offers it. */
export interface AgentTool {
  name: string;
  description: string;
  isReadOnly: boolean;
  schema: z.ZodObject;
  /** Takes what the schema has passed. A failure is a result too, and either may come with an operator's reply. */
  run(context: AgentContext, input: unknown, signal?: AbortSignal): Promise<ToolResult>;
}

function define<Shape extends z.ZodRawShape>(
  about: Pick<AgentTool, "name" | "description" | "isReadOnly">,
  shape: Shape,
  run: (context: AgentContext, input: z.output<z.ZodObject<Shape>>, signal?: AbortSignal) => Promise<ToolResult>,
): AgentTool {
  return {
    ...about,
    schema: z.object(shape),
    async run(context, input, signal) {
      const { log } = context.core;
      const result = await run(context, input as z.output<z.ZodObject<Shape>>, signal).then(
        (done): ToolResult => (settingsOf(context).enabled ? done : { text: disabledNotice(context.agent) }),
        (error) => {
          if (!(error instanceof FrictionError)) log.error(`${about.name} failed: ${messageOf(error)}`);
          return { text: inert(mask(messageOf(error))), isError: true };
        },
      );
      const replies = signal?.aborted ? [] : await untold(context).catch((error) => log.warn(messageOf(error)));
      return { ...result, text: [result.text, ...(replies ?? [])].join("\n\n") };
    },
  };
}

/** MCP clients give up on a call after 60 seconds unless they are told otherwise. */
const LONGEST_WAIT = 50;

const owner = z
  .enum(OWNERS)
  .optional()
  .describe(`What would unblock it. ${OWNERS.map((name) => `${name}: ${OWNER_GUIDE[name].unblockedBy}`).join("; ")}`);

export const AGENT_TOOLS: readonly AgentTool[] = [
  define(
    {
      name: "record_friction",
      description:
        "Log something that got in your way, right when it happens: a missing or awkward tool, a misleading error, " +
        "or a wrong turn of your own. People read these and fix them. Then carry on with your task.",
      isReadOnly: false,
    },
    {
      kind: z.enum(KINDS).describe("harness: the tools or environment were at fault. model: your own choices were"),
      summary: z.string().describe("One line, under 200 characters, that a maintainer could fix the problem from"),
      detail: z.string().optional().describe("The command, the error, what you expected and what would have helped"),
      severity: z
        .enum(SEVERITIES)
        .optional()
        .describe("major: work stopped or came out wrong. minor (default): it was slowed"),
      resolution_owner: owner,
    },
    async (context, { resolution_owner, ...report }) =>
      recordedResult(await record(context, { ...report, owner: resolution_owner })),
  ),
  define(
    {
      name: "friction_review",
      description: "List your friction backlog: counts per kind, then the signals, worst first, each with its [id].",
      isReadOnly: true,
    },
    {
      kind: z.enum(KINDS).optional().describe("Only this kind"),
      include_resolved: z.boolean().optional().describe("Also list what has been resolved"),
      filter: z
        .string()
        .max(1000)
        .optional()
        .describe(`Words to search for, and filters, as in "timeout severity:major since:7d". ${FILTERS.join(": ")}:`),
    },
    async (context, { include_resolved: includeResolved, ...options }) => {
      // A reply that is still due follows every tool's result.
      const due = (await dueFor(context)).map(({ record }) => record.answer);
      return reviewResult(await review(context, { ...options, includeResolved }, due));
    },
  ),
  define(
    {
      name: "resolve_friction",
      description:
        "Mark your friction as resolved, by id or by text. Only for a cause that is really fixed: a workaround is not a fix.",
      isReadOnly: false,
    },
    {
      id: z.string().optional().describe("One signal's id, from friction_review or OPEN FRICTION"),
      summary: z.string().optional().describe("Without an id: resolves every signal whose summary holds this text"),
      reason: z.string().optional().describe("What fixed it"),
    },
    async (context, request) => resolvedResult(await resolve(context, request)),
  ),
  define(
    {
      name: "vent",
      description:
        "Say in your own words that you are stuck or keep hitting the same wall. At most once a minute; do not retry a refused vent.",
      isReadOnly: false,
    },
    {
      message: z.string().describe("What blocks you. The first line is the summary"),
      resolution_owner: owner,
      wait_seconds: z
        .number()
        .min(0)
        .optional()
        .describe(`Wait for an operator's reply, up to ${LONGEST_WAIT}. Send the same message to wait again`),
    },
    async (context, { message, resolution_owner, wait_seconds: seconds }, signal) => {
      const waiting = seconds ? { ms: Math.min(seconds, LONGEST_WAIT) * SECOND, signal } : undefined;
      const { outcome, text, ...known } = await vent(context, { message, owner: resolution_owner }, waiting);
      return { text: knownText(text, known), isError: !["recorded", "answered", "timed-out"].includes(outcome) };
    },
  ),
  define(
    {
      name: "merge_friction",
      description:
        "Optional, after a report: say that it has the same cause as one of yours that was listed, or is new.",
      isReadOnly: false,
    },
    {
      id: z.string().describe("The report's id"),
      same_as: z.string().nullable().describe("The id of your earlier report; null if this is a new problem"),
    },
    async (context, { id, same_as }) => {
      const { outcome, hints } = await merge(context, id, same_as);
      return { text: [outcome === "merged" ? "Merged." : "Kept as a new problem.", ...hints].join("\n") };
    },
  ),
];
