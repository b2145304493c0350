import type { Reply } from "../reply.ts";

/** Sends alerts to one platform. Each call is one attempt with a time limit; it neither retries nor rejects. */
export interface Notifier {
  post(channel: string, post: Post): Promise<Delivery>;
  edit(channel: string, postId: string, post: Post): Promise<Delivery>;
}

export interface Post {
  message: Reply;
  /** One line of untrusted text for the push notification. */
  preview: string;
  /** The same on every retry of this post, for platforms that can drop a repeat. At most 25 characters. */
  key: string;
  /** A user, group or role id from the config: the only thing that may ping anyone. */
  mention?: string;
  /** The earlier post that this one answers. */
  replyTo?: string;
}

export type Delivery =
  | { status: "delivered"; postId: string }
  /** Worth another try, no sooner than `afterMs` where the platform named a time. */
  | { status: "retry"; error: string; afterMs?: number }
  /** Will fail until someone applies `fix`. If it is final, the destination asked not to be tried again. */
  | { status: "refused"; error: string; fix: string; isFinal?: boolean }
  /** The post to edit or answer was deleted. */
  | { status: "gone" };

export type Failure = Extract<Delivery, { status: "retry" | "refused" }>;
export type Refusal = Extract<Delivery, { status: "refused" }>;

/** The way to a destination, or why there is none: a token or secret is not set. */
export type Integration = Notifier | Refusal;
