import { hint, hints, replyVerb, unhint } from "./answer.ts";
import { assign, unassign } from "./assign.ts";
import type { Command } from "./command.ts";
import { fleet } from "./fleet.ts";
import { helpFor } from "./help.ts";
import { INSIGHT_COMMANDS } from "./insight/commands.ts";
import { list } from "./list.ts";
import { merge, split, title } from "./merge.ts";
import { mute, unmute } from "./mute.ts";
import { queue } from "./queue.ts";
import { reopen } from "./reopen.ts";
import { resolve } from "./resolve.ts";
import { show } from "./show.ts";
import { status } from "./status.ts";
import { undo } from "./undo.ts";

/** Every verb, in the order that help and autocomplete list them. */
export const COMMANDS: readonly Command[] = [
  list,
  show,
  resolve,
  reopen,
  undo,
  assign,
  unassign,
  replyVerb,
  hint,
  unhint,
  hints,
  merge,
  split,
  title,
  queue,
  mute,
  unmute,
  status,
  fleet,
  ...INSIGHT_COMMANDS,
  helpFor(() => COMMANDS),
];
