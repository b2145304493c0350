import type { Author } from "../backlog/signal.ts";

// An answer is what an operator says to agents: a reply to those that reported a signal, or a hint for any that meets it.

/** One of the agents that a reply is for, known by the traits of its entries. */
export interface Addressee {
  id: string;
  author: Author;
  /** The runs that reported it. "" stands for those that named no session. */
  sessions: string[];
  /** The whole id and the summary of the signal that it reported last, and when. */
  signal: string;
  summary: string;
  reportedAt: number;
}

/** That one run was told one answer. */
export interface Telling {
  answer: string;
  /** Stands for the agent, its session and its subagent. */
  run: string;
  /** For a reply, the addressees that the run was told as, and its session if that is one of theirs. */
  to?: string[];
  session?: string;
}

interface Written {
  /** That of its decision. */
  id: string;
  time: number;
  by: string;
  /** Masked. */
  text: string;
  /** Whole ids. */
  signals: string[];
}

export interface SentReply extends Written {
  to: Addressee[];
  /** Set if it is the reason of a resolve, to that resolve's stamp. */
  resolvedAt?: string;
  told: Telling[];
}

/** It holds nothing that an agent wrote, so it can go to any agent on any machine. Its first signal is the one named. */
export interface Hint extends Written {
  when?: string;
  /** The hashed words, and the hashed patterns, of some of its theme's summaries. */
  wordings: string[];
  /** Signals that an operator has split from its theme. */
  apart?: string[];
}

/** The answers that some run may still be told, oldest first. */
export interface AnswersInForce {
  replies: SentReply[];
  hints: Hint[];
}
