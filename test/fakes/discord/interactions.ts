import { APPLICATION, BOT, CHANNEL, GUILD, USERS, usernameOf, type World } from "./guild.ts";
import { invalidForm, ok, type Routes, refuse, snowflake } from "./http.ts";
import { choiceProblems, messageProblems, modalProblems } from "./limits.ts";
import { see } from "./seen.ts";

const ACKNOWLEDGE_WITHIN = 3000;
const EPHEMERAL = 64;
const [COMMAND, BUTTON, AUTOCOMPLETE, SUBMISSION] = [2, 3, 4, 5];
const [REPLY, DEFER, CHOICES, MODAL] = [4, 5, 8, 9];

export interface Delivering {
  /** Another server than the usual one. */
  guild?: string;
  /** How many times the gateway delivers it. */
  times?: number;
  /** Discord has given up on it, so that a response gets error 10062. The promise never settles. */
  expired?: boolean;
}

export function interactions(world: World, violations: string[], dispatch: (payload: object) => Promise<void>) {
  const waiting = new Map();
  /** The type of each first response: 4 answers at once and 5 defers. */
  const acknowledgements: number[] = [];

  async function send(type, data, user = USERS.operator, { guild = GUILD, times = 1, expired }: Delivering = {}) {
    const [id, token] = [snowflake(), `token-${snowflake()}`];
    const member = {
      user: { id: user, username: usernameOf(user), discriminator: "0" },
      roles: world.memberRoles[user] ?? [],
    };
    const message = { id: snowflake(), channel_id: CHANNEL, author: BOT, content: "", type: 0, components: [] };
    const payload = {
      ...{ id, token, type, data, version: 1, application_id: APPLICATION, guild_id: guild, channel_id: CHANNEL },
      ...{ locale: "en-US", app_permissions: "0", entitlements: [], authorizing_integration_owners: { 0: guild } },
      channel: { id: CHANNEL, type: 0, guild_id: guild, name: "friction" },
      member: { ...member, permissions: "0", joined_at: "2024-01-01T00:00:00Z" },
      message: type === BUTTON ? message : undefined,
    };
    for (let delivery = 0; delivery < times; delivery++) await dispatch(payload);
    return new Promise((resolve, reject) => {
      if (expired) return;
      const timer = setTimeout(() => {
        waiting.delete(token);
        violations.push(`no response within 3 s to ${JSON.stringify(data)}`);
        reject(new Error("The application did not respond"));
      }, ACKNOWLEDGE_WITHIN);
      waiting.set(token, { type, user, resolve, reject, timer, acknowledged: false });
    });
  }

  function refused(interaction, problems) {
    const messages = problems.map((problem) => `response ${problem.join(": ")}`);
    violations.push(...messages);
    interaction.reject(new Error(messages.join("; ")));
    return invalidForm(problems);
  }

  function problemsOf(interaction, type, data) {
    if (interaction.type === AUTOCOMPLETE) return type === CHOICES ? choiceProblems(data) : [["type", "Must be 8"]];
    if (type === MODAL) return interaction.type === SUBMISSION ? [["type", "Not after a modal"]] : modalProblems(data);
    // Discord allows both of these; they would show the channel a private answer, or overwrite its alert.
    if (type !== REPLY && type !== DEFER) return [["type", "Not a new message"]];
    if (!(data.flags & EPHEMERAL)) return [["data.flags", "Visible to the whole channel"]];
    return type === REPLY ? messageProblems(data) : [];
  }

  function seeModal({ custom_id, title, components }, user) {
    const fields = components.map(({ label, component }) => ({ label, value: component.value ?? "" }));
    const filled = (values) =>
      components.map(({ type, component }, at) => ({
        type,
        component: { type: component.type, custom_id: component.custom_id, value: values[at] ?? "" },
      }));
    const dialog = {
      title,
      fields,
      send: (...values) => send(SUBMISSION, { custom_id, components: filled(values) }, user),
    };
    const text = components.map(({ description = "" }) => description).join("");
    return { text, buttons: [], pings: [], live: [], raw: components, dialog };
  }

  const routes: Routes = {
    "POST /interactions/:id/:token/callback": ({ token }, { type, data = {} }) => {
      const interaction = waiting.get(token);
      if (!interaction) return refuse(404, 10062, "Unknown interaction");
      if (interaction.acknowledged) {
        violations.push("an interaction was acknowledged twice");
        return refuse(400, 40060, "Interaction has already been acknowledged.");
      }
      clearTimeout(interaction.timer);
      const problems = problemsOf(interaction, type, data);
      if (problems.length > 0) return refused(interaction, problems);
      interaction.acknowledged = true;
      acknowledgements.push(type);
      if (type === MODAL) interaction.resolve(seeModal(data, interaction.user));
      else if (type !== DEFER) interaction.resolve(type === CHOICES ? data.choices : see(() => data));
      return { status: 204 };
    },
    [`PATCH /webhooks/${APPLICATION}/:token/messages/@original`]: ({ token }, message) => {
      const interaction = waiting.get(token);
      if (!interaction?.acknowledged) return refuse(404, 10015, "Unknown Webhook");
      const problems = messageProblems(message);
      if (problems.length > 0) return refused(interaction, problems);
      interaction.resolve(see(() => message));
      return ok({ ...message, id: snowflake() });
    },
  };

  const typed = (options) => ({ id: snowflake(), type: 1, name: "friction", options });
  const option = (value) => ({ type: 3, name: "text", value });
  return {
    routes,
    acknowledgements,
    command: (text: string, user?: string, how?: Delivering) =>
      send(COMMAND, typed(text ? [option(text)] : undefined), user, how),
    press: (button, user?: string, how?: Delivering) =>
      send(BUTTON, { component_type: 2, custom_id: button.value }, user, how),
    /** The choices offered, each `{ name, value }`. */
    autocomplete: (text: string, user?: string, how?: Delivering) =>
      send(AUTOCOMPLETE, typed([{ ...option(text), focused: true }]), user, how),
    close() {
      for (const { timer } of waiting.values()) clearTimeout(timer);
    },
  };
}
