/** A message as a person would see it, once the platform has applied its markup. */
export interface Seen {
  text: string;
  buttons: SeenButton[];
  /** Users, groups and broadcasts that it notified. */
  pings: string[];
  /** Links, emoji and mentions that the platform made out of its text. */
  live: string[];
  raw: unknown;
  /** Set if it is a dialog. `send` takes the text for each field in order. */
  dialog?: { title: string; fields: { label: string; value: string }[]; send(...values: string[]): Promise<Seen> };
}

export interface SeenButton {
  label: string;
  /** What the platform sends back when it is pressed. */
  value?: string;
  url?: string;
}

export interface SeenPost extends Seen {
  id: string;
  channel: string;
  replyTo?: string;
  /** The push notification. */
  preview: string;
  edits: number;
}

/** What happens to a request that posts or edits. `lose-answer` stores the post and then drops the socket. */
export type Fault = "rate-limit" | "server-error" | "error-body" | "hang" | "drop" | "lose-answer" | "no-access";

/** A loopback chat platform, driven as its users would drive it. */
export interface FakePlatform {
  /** The variables and the config section that point a server at this fake, with `operator` and `viewer` named. */
  env: Record<string, string>;
  config: Record<string, Record<string, unknown>>;
  users: { operator: string; viewer: string; stranger: string };
  channel: string;
  /** Settles once a client is connected and can be sent commands. */
  connected(): Promise<void>;
  /** Types `/friction <text>`, as the operator unless another user is given, and waits for the answer. */
  command(text: string, user?: string): Promise<Seen>;
  press(button: SeenButton, user?: string): Promise<Seen>;
  /** Channel posts in order, each as last edited. */
  posts: SeenPost[];
  onPost?: (post: SeenPost) => void;
  deletePost(id: string): void;
  /** Asked before each post or edit. */
  fault?: (channel: string) => Fault | undefined;
  dropSockets(): void;
  /** Each request that the real service would have refused, and each late acknowledgement. */
  violations: string[];
  close(): Promise<void>;
}
