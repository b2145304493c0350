import { App, HTTPReceiver, type Receiver, SocketModeReceiver } from "@slack/bolt";
import type { Dispatcher } from "undici";
import { SECOND } from "../../src/text/time.ts";
import { within } from "../../src/within.ts";
import type { Platform, PlatformOptions, PlatformRoute } from "../platform.ts";
import { BOT_TOKEN_FIX, NO_TRANSPORT_FIX, readCredentials } from "./credentials.ts";
import { explained, failureOf } from "./failure.ts";
import { createMembership } from "./groups.ts";
import { answerInteractions } from "./interactions.ts";
import { boltLogger, slackLog } from "./logger.ts";
import { createNotifier } from "./notifier.ts";
import { EVENTS_PATH } from "./setup.ts";
import { Socket } from "./socket.ts";
import { UnderWay } from "./under-way.ts";
import { createWeb, TIME_LIMIT } from "./web.ts";

const BODY_LIMIT = 1024 * 1024;
/** How long `stop` waits for answers and posts under way. */
const GRACE = 2 * SECOND;

/** `timeLimit` bounds each request to Slack and each attempt to connect. */
export function createSlack(options: PlatformOptions, timeLimit = TIME_LIMIT): Platform {
  const credentials = readCredentials(options.env);
  const { botToken, appToken, signingSecret } = credentials;
  const log = slackLog(options.log, credentials);
  const logger = boltLogger(log);
  const web = createWeb(options.env, () => options.settings().slack.api_url, logger, timeLimit);
  const client = web.client(botToken);
  const notifier = createNotifier(client, log);
  const underWay = new UnderWay();

  let socket: Socket | undefined;
  let http: HTTPReceiver | undefined;

  function serve<R extends Receiver>(receiver: R): R {
    const app = new App({
      receiver,
      logger,
      clientOptions: web.clientOptions(),
      // Given the token, Bolt would test it where no caller can catch the failure. Answers don't need it.
      authorize: async () => ({}),
      ignoreSelf: false,
      convoStore: false,
    });
    app.use(({ next }) => underWay.track(next()));
    answerInteractions(app, client, options.chat, createMembership(client, log, Date.now), log);
    return receiver;
  }

  if (appToken) {
    const newReceiver = (dispatcher: Dispatcher) => {
      const installerOptions = { clientOptions: web.clientOptions() };
      return new SocketModeReceiver({ appToken, dispatcher, logger, installerOptions, autoReconnectEnabled: false });
    };
    socket = serve(new Socket(newReceiver, options.env, log, timeLimit));
  } else if (signingSecret) {
    http = serve(new HTTPReceiver({ signingSecret, logger, endpoints: EVENTS_PATH, bodyLimit: BODY_LIMIT }));
  }

  async function commandsState(): Promise<string> {
    if (http) return `answering /friction at POST ${EVENTS_PATH}`;
    if (!socket) return `not answering /friction. ${NO_TRANSPORT_FIX}`;
    const failure = await socket.start();
    return failure ? `not connected yet: ${explained(failure)}` : "answering /friction over Socket Mode";
  }

  async function botState(): Promise<string> {
    if (!botToken) return `no bot token, so no alerts. ${BOT_TOKEN_FIX}`;
    try {
      const { user, team } = await client.auth.test();
      return `@${user} in ${team}`;
    } catch (error) {
      const failure = failureOf(error);
      if (failure.status === "retry") return `bot token not checked (${failure.error})`;
      const state = `the bot token was refused, so alerts will wait: ${explained(failure)}`;
      log.error(state);
      return state;
    }
  }

  return {
    notifier: {
      post: (channel, post) => underWay.track(notifier.post(channel, post)),
      edit: (channel, postId, post) => underWay.track(notifier.edit(channel, postId, post)),
    },
    route: http && routeOf(http),
    async start() {
      const [commands, bot] = await Promise.all([commandsState(), botState()]);
      return `Slack: ${commands.replace(/\.$/, "")}; ${bot}`;
    },
    async stop() {
      await within(GRACE, underWay.finished());
      await socket?.stop();
      await web.close();
    },
  };
}

const routeOf = (receiver: HTTPReceiver): PlatformRoute => ({
  path: EVENTS_PATH,
  summary: "Commands and buttons, signed by Slack",
  listener(request, response) {
    try {
      receiver.requestListener(request, response);
    } catch {
      // Bolt throws on any other path or method, and would leave the request hanging.
      response.writeHead(404).end();
    }
  },
});
