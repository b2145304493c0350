import { randomUUID } from "node:crypto";
import type { Seen } from "../fake-platform.ts";
import { type Modal, modal, validate } from "./message.ts";
import { type SlackButton, see } from "./seen.ts";

const ACK_LIMIT = 3000;
const ANSWER_LIMIT = 30_000;
const RESPONSE_URL_USES = 5;

/** Command text as Slack sends it with `should_escape`: entities, and links and broadcasts in angle brackets. */
function escapeCommand(text: string): string {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/\bhttps?:\/\/[^\s|]+|\bwww\.[\w.-]+|(?<!\S)@(?:here|channel|everyone)\b/g, (found) => {
      if (found.startsWith("@")) return `<!${found.slice(1)}>`;
      return found.startsWith("www.") ? `<http://${found}|${found}>` : `<${found}>`;
    });
}

/** A dialog, and what was typed into its inputs. */
export interface Submission {
  view: Modal;
  values: string[];
}

const inputsOf = ({ blocks }: Modal) => blocks.filter((block) => block.type === "input");
const seeModal = ({ blocks }: Modal) => see({ blocks: blocks.filter((block) => block.type !== "input") });

/** One command, button press or dialog, from its delivery to its answer. */
export class Interaction {
  readonly id = randomUUID();
  readonly type: "slash_commands" | "interactive";
  readonly payload: Record<string, unknown>;
  readonly answer: Promise<Seen>;
  /** How each answer came. */
  readonly answers: ("ack" | "response_url")[] = [];
  acks = 0;
  private readonly violations: string[];
  private readonly isLink: boolean;
  private readonly sentAt = Date.now();
  private isTriggerUsed = false;
  private responses = 0;
  private resolve: (seen: Seen) => void = () => {};
  private reject: (error: Error) => void = () => {};
  private ackTimer?: NodeJS.Timeout;
  private answerTimer?: NodeJS.Timeout;

  constructor(
    act: string | SlackButton | Submission,
    user: string,
    where: { url: string; channel: string },
    violations: string[],
  ) {
    this.violations = violations;
    this.isLink = typeof act !== "string" && "label" in act && act.url !== undefined;
    const shared = { api_app_id: "A0FAKE", trigger_id: this.id, response_url: `${where.url}/respond/${this.id}` };
    const name = user.toLowerCase().replace(/^u0/, "");
    if (typeof act === "string") {
      this.type = "slash_commands";
      const who = { team_id: "T0FAKE", channel_id: where.channel, user_id: user, user_name: name };
      this.payload = { ...shared, ...who, command: "/friction", text: escapeCommand(act) };
    } else if ("view" in act) {
      this.type = "interactive";
      const typed = inputsOf(act.view).map(({ block_id, element }, at) => [
        block_id,
        { [element.action_id]: { type: element.type, value: act.values[at] || null } },
      ]);
      const view = { ...act.view, id: "V0FAKE", state: { values: Object.fromEntries(typed) } };
      const who = { team: { id: "T0FAKE" }, user: { id: user, name, team_id: "T0FAKE" } };
      this.payload = { ...shared, ...who, type: "view_submission", response_url: undefined, response_urls: [], view };
    } else {
      this.type = "interactive";
      const action_id = act.actionId ?? (this.isLink ? "link0" : "run0");
      this.payload = {
        ...shared,
        type: "block_actions",
        team: { id: "T0FAKE" },
        channel: { id: where.channel },
        user: { id: user, username: name, name, team_id: "T0FAKE" },
        actions: [{ type: "button", block_id: "b0", action_id, value: act.value, text: { text: act.label } }],
      };
    }
    this.answer = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    this.ackTimer = setTimeout(() => violations.push(`${this.type}: not acknowledged in 3 s`), ACK_LIMIT);
    this.answerTimer = setTimeout(() => this.fail("no answer came"), ANSWER_LIMIT);
  }

  acknowledged(body: object | undefined): void {
    this.acks++;
    clearTimeout(this.ackTimer);
    if (this.payload.type === "view_submission") this.submitted(body ?? {});
    else if (this.isLink) this.settle({ text: "", buttons: [], pings: [], live: [], raw: body });
    // Slack ignores the body of a button's acknowledgement.
    else if (this.type === "slash_commands" && body && Object.keys(body).length) this.show(body, "ack");
  }

  /** Takes a `views.open` with its trigger id, and gives Slack's error if it refuses it. */
  opened(given: unknown, submit: (submission: Submission) => Promise<Seen>): string | undefined {
    if (this.isTriggerUsed) return "exchanged_trigger_id";
    if (Date.now() - this.sentAt > ACK_LIMIT) return "expired_trigger_id";
    const view = this.checked(given);
    if (!view) return "invalid_arguments";
    this.isTriggerUsed = true;
    const fields = inputsOf(view).map(({ label, element }) => ({
      label: label.text,
      value: element.initial_value ?? "",
    }));
    const send = (...values: string[]) => submit({ view, values });
    this.settle({ ...seeModal(view), dialog: { title: view.title.text, fields, send } });
    return undefined;
  }

  private checked(given: unknown): Modal | undefined {
    const { data, error } = modal.safeParse(given);
    if (error) this.violations.push(`a view was refused: ${error.message}`);
    return data;
  }

  private submitted({ view, errors = {} }: { view?: unknown; errors?: object }): void {
    const inputs = inputsOf(this.payload.view as Modal).map(({ block_id }) => block_id);
    if (Object.keys(errors).some((id) => !inputs.includes(id))) this.violations.push("an error is for no input");
    const next = view ? this.checked(view) : undefined;
    this.settle(
      next ? seeModal(next) : { text: Object.values(errors).join(), buttons: [], pings: [], live: [], raw: errors },
    );
  }

  /** Takes a request to the `response_url`, and gives Slack's error if it refuses it. */
  responded(body: Record<string, unknown>): string | undefined {
    if (++this.responses > RESPONSE_URL_USES) {
      this.violations.push("response_url: used more than 5 times");
      return "used_url";
    }
    if (this.type === "interactive" && (body.replace_original !== false || body.delete_original)) {
      this.violations.push("response_url: the answer replaced the message that its button was on");
    }
    return this.show(body, "response_url");
  }

  /** The app is not to blame for an acknowledgement that had no socket, and may still use the `response_url`. */
  socketClosed(): void {
    if (this.acks || this.answers.length) return;
    this.clearTimers();
    this.answerTimer = setTimeout(() => this.fail("the socket closed before an answer came"), ACK_LIMIT);
  }

  fail(reason: string): void {
    this.clearTimers();
    this.reject(new Error(`Fake Slack: ${reason}`));
  }

  private show(body: object, via: "ack" | "response_url"): string | undefined {
    const checked = validate(body);
    if ("error" in checked) {
      this.violations.push(`${via}: ${checked.error}: ${checked.detail}`);
      this.fail(`the answer was refused: ${checked.error}: ${checked.detail}`);
      return checked.error;
    }
    if (checked.message.response_type === "in_channel") this.violations.push(`${via}: the answer was public`);
    this.answers.push(via);
    this.settle(see(checked.message));
    return undefined;
  }

  private settle(seen: Seen): void {
    clearTimeout(this.answerTimer);
    this.resolve(seen);
  }

  private clearTimers(): void {
    clearTimeout(this.ackTimer);
    clearTimeout(this.answerTimer);
  }
}
