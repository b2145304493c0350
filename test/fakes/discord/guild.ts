import { invalidForm, ok, type Routes, refuse, snowflake } from "./http.ts";
import { commandProblems } from "./limits.ts";

export const APPLICATION = "1234567890123456789";
export const GUILD = "1345678901234567891";
export const CHANNEL = "2345678901234567891";
export const ROLE = "1456789012345678912";
export const USERS = {
  operator: "1500000000000000001",
  viewer: "1500000000000000002",
  stranger: "1500000000000000003",
};
export const usernameOf = (id) => Object.keys(USERS).find((name) => USERS[name] === id) ?? "someone";
export const TOKEN = `${Buffer.from(APPLICATION).toString("base64url")}.fake.not-a-real-token`;
export const BOT = { id: APPLICATION, username: "friction", discriminator: "0", avatar: null, bot: true };

/** What Discord knows of the bot and its server; a test may change any of it. */
export const newWorld = () => ({
  token: TOKEN,
  guilds: [{ id: GUILD, name: "Agent Ops" }],
  /** The role ids of each user. */
  memberRoles: {} as Record<string, string[]>,
  roles: [
    { id: GUILD, name: "@everyone", permissions: String(0x14c00) },
    { id: ROLE, name: "on-call", permissions: "0" },
  ],
  /** Laid over an ordinary text channel, by id; `null` is a channel that does not exist. */
  channels: {} as Record<string, object | null>,
  commands: [],
  commandCreates: 0,
  interactionsUrl: null as string | null,
  loginsLeft: 1000,
});
export type World = ReturnType<typeof newWorld>;

export function guildRoutes(world: World, violations: string[], onRegister: () => void): Routes {
  const inGuild = (handle, outside = refuse(404, 10004, "Unknown Guild")) => {
    return (parts, body) => {
      const guild = world.guilds.find(({ id }) => id === parts.guild);
      return guild ? handle(guild, parts, body) : outside;
    };
  };
  const noAccess = refuse(403, 50001, "Missing Access");

  function upsert(guild, _, body) {
    const problems = commandProblems(body);
    if (++world.commandCreates > 200)
      problems.push(["name", "Max number of daily application command creates reached"]);
    violations.push(...problems.map((problem) => `command ${problem.join(": ")}`));
    if (problems.length > 0) return invalidForm(problems);
    const command = { type: 1, ...body, id: snowflake(), application_id: APPLICATION, guild_id: guild.id };
    const others = world.commands.filter(({ name, guild_id }) => name !== body.name || guild_id !== guild.id);
    world.commands = [...others, command];
    onRegister();
    return { status: 201, body: command };
  }

  return {
    "GET /users/@me": () => ok(BOT),
    "GET /users/@me/guilds": () => ok(world.guilds),
    "GET /applications/@me": () => ok({ id: APPLICATION, interactions_endpoint_url: world.interactionsUrl }),
    "GET /guilds/:guild": inGuild((guild) => ok({ ...guild, roles: world.roles })),
    "GET /guilds/:guild/roles": inGuild(() => ok(world.roles)),
    "GET /guilds/:guild/members/:id": inGuild((_, { id }) =>
      ok({ user: { id, username: usernameOf(id) }, roles: world.memberRoles[id] ?? [] }),
    ),
    "GET /channels/:id": ({ id }) =>
      world.channels[id] === null
        ? refuse(404, 10003, "Unknown Channel")
        : ok({ id, type: 0, name: "friction", guild_id: GUILD, permission_overwrites: [], ...world.channels[id] }),
    [`GET /applications/${APPLICATION}/guilds/:guild/commands`]: inGuild(
      ({ id }) => ok(world.commands.filter((command) => command.guild_id === id)),
      noAccess,
    ),
    [`POST /applications/${APPLICATION}/guilds/:guild/commands`]: inGuild(upsert, noAccess),
  };
}
