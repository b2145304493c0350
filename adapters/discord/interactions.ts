import { setTimeout as sleep } from "node:timers/promises";
import {
  RESTJSONErrorCodes as Code,
  InteractionType,
  MessageFlags,
  InteractionResponseType as Respond,
  Routes,
} from "discord.js";
import type { APIGuildMember, APIInteraction, APIInteractionResponse } from "discord-api-types/v10";
import type { Caller } from "../../commands/chat.ts";
import { messageOf } from "../../src/errors.ts";
import { type Reply, reply, text, warning } from "../../src/reply.ts";
import { SECOND } from "../../src/text/time.ts";
import { within } from "../../src/within.ts";
import type { PlatformOptions } from "../platform.ts";
import { repeatDetector } from "../repeats.ts";
import type { Api } from "./api.ts";
import { commandOf } from "./buttons.ts";
import { choicesOf, withoutNote } from "./choices.ts";
import { modalOf, submittedCommand } from "./dialog.ts";
import { failureOf, hasCode } from "./failure.ts";
import { COMMAND } from "./registration.ts";
import { render } from "./render.ts";

/** The rest of Discord's three seconds is left for the network. */
const DEFER_AFTER = 1 * SECOND;
/** Autocomplete can't be deferred, so it gets a little longer and then offers nothing. */
const SUGGEST_WITHIN = 2 * SECOND;
const RETRY_WAITS = [200, 1000, 4000];
const MENTIONED_PERSON = /(^\s*assign\s[^<]*|\bassignee[:=])<@!?(\d+)>/i;

const ELSEWHERE = reply("failed", [text("/friction answers only in the server named by discord.guild in its config.")]);
const BROKEN = reply("failed", [warning("Something went wrong. The server's log has the cause.")]);
const TOO_LATE =
  "it came after Discord's three seconds (10062). The command did run. If this repeats, check this machine's load and network";
const ANSWERED_ELSEWHERE = "something else answered first (40060). Stop any other program that uses this DISCORD_TOKEN";

/** Handles commands, buttons, dialogs and autocomplete. The handler never rejects. */
export function interactionHandler(options: PlatformOptions, api: Api, stopped: AbortSignal) {
  const { chat, settings, log, isFirst } = options;
  const isRepeat = repeatDetector();

  /** Undefined outside the configured guild. */
  function callerOf({ guild_id: guild, member }: APIInteraction): Caller | undefined {
    if (!member || guild !== settings().discord.guild) return undefined;
    // The role @everyone has the guild's id, and is not in a member's list.
    const isIn = (role: string) => role === guild || member.roles.includes(role);
    return { platform: "discord", id: member.user.id, name: member.user.username, isIn };
  }

  const respond = ({ id, token }: APIInteraction, body: APIInteractionResponse) =>
    api.post(Routes.interactionCallback(id, token), { body, auth: false });

  /** Retrying is safe: Discord takes only one response to an interaction, and a repeated edit changes nothing. */
  async function withRetries(send: () => Promise<unknown>): Promise<void> {
    for (let tries = 0; ; tries++) {
      try {
        await send();
        return;
      } catch (error) {
        if (tries > 0 && hasCode(error, Code.InteractionHasAlreadyBeenAcknowledged)) return;
        const [failure, wait] = [failureOf(error), RETRY_WAITS[tries]];
        if (failure.status !== "retry" || wait === undefined) throw error;
        await sleep(failure.afterMs ?? wait, undefined, { signal: stopped });
      }
    }
  }

  /** A mention holds only the account's id. That still serves if Discord won't tell the name. */
  async function withPersonNamed(command: string): Promise<string> {
    const [, before, id] = MENTIONED_PERSON.exec(command) ?? [];
    if (!id) return command;
    const member = await api
      .get<APIGuildMember>(Routes.guildMember(settings().discord.guild ?? "", id))
      .catch(() => {});
    return member ? command.replace(MENTIONED_PERSON, () => `${before}@${member.user.username}`) : command;
  }

  async function run(command: string, caller: Caller | undefined): Promise<Reply> {
    try {
      return caller ? await chat.answer(await withPersonNamed(command), caller) : ELSEWHERE;
    } catch (error) {
      log.error(`A Discord command failed: ${messageOf(error)}`);
      return BROKEN;
    }
  }

  /** Answers in a new private message, because updating a button's own message would replace a channel's alert. */
  async function answer(interaction: APIInteraction, command: string): Promise<void> {
    if (isFirst && !(await isFirst(interaction.id))) return;
    const work = run(command, callerOf(interaction));
    const quick = await within(DEFER_AFTER, work);
    const flags = MessageFlags.Ephemeral;
    // A dialog must be the first response, and can't follow another.
    if (quick?.dialog && interaction.type !== InteractionType.ModalSubmit) {
      const data = modalOf(quick.dialog);
      return withRetries(() => respond(interaction, { type: Respond.Modal, data }));
    }
    if (quick) {
      return withRetries(() =>
        respond(interaction, { type: Respond.ChannelMessageWithSource, data: { ...render(quick), flags } }),
      );
    }
    await withRetries(() => respond(interaction, { type: Respond.DeferredChannelMessageWithSource, data: { flags } }));
    const body = render(await work);
    const original = Routes.webhookMessage(interaction.application_id, interaction.token);
    await withRetries(() => api.patch(original, { body, auth: false }));
  }

  async function suggest(interaction: APIInteraction, typed: string): Promise<void> {
    const caller = callerOf(interaction);
    const suggestions = (caller && (await within(SUGGEST_WITHIN, chat.suggest(typed, caller)))) ?? [];
    const choices = choicesOf(suggestions);
    try {
      await respond(interaction, { type: Respond.ApplicationCommandAutocompleteResult, data: { choices } });
    } catch (error) {
      if (isFirst && hasCode(error, Code.InteractionHasAlreadyBeenAcknowledged)) return;
      // The person has typed on, and nothing is lost.
      if (!hasCode(error, Code.UnknownInteraction)) throw error;
    }
  }

  async function handle(interaction: APIInteraction): Promise<void> {
    if (isRepeat(interaction.id)) return;
    if (interaction.type === InteractionType.MessageComponent) {
      const command = commandOf(interaction.data.custom_id);
      return command === undefined ? undefined : answer(interaction, command);
    }
    if (interaction.type === InteractionType.ModalSubmit) {
      const command = submittedCommand(interaction.data);
      return command === undefined ? undefined : answer(interaction, command);
    }
    const { data } = interaction;
    // The application's other commands belong to some other program.
    if (!data || !("name" in data) || data.name !== COMMAND.name) return;
    const option = "options" in data ? data.options?.[0] : undefined;
    const typed = option && "value" in option ? withoutNote(String(option.value)) : "";
    if (interaction.type === InteractionType.ApplicationCommandAutocomplete) return suggest(interaction, typed);
    return answer(interaction, typed);
  }

  return (interaction: APIInteraction): Promise<void> =>
    handle(interaction).catch((error) => {
      if (!stopped.aborted) log.warn(`An answer did not reach Discord: ${whyLost(error)}.`);
    });
}

function whyLost(error: unknown): string {
  if (hasCode(error, Code.UnknownInteraction)) return TOO_LATE;
  if (hasCode(error, Code.InteractionHasAlreadyBeenAcknowledged)) return ANSWERED_ELSEWHERE;
  return failureOf(error).error;
}
