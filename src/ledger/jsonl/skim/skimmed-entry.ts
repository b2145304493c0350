import type { Entry, Stamp } from "../../entry.ts";
import { parseLine } from "../../parse.ts";
import { FIELD, NONE, type Traits } from "./batch.ts";

/** What the numbers of a batch point into. */
export interface Tables {
  bytes: Buffer;
  traits: readonly Traits[];
  stamps: readonly Stamp[];
  summaries: readonly string[];
}

/** An entry that the second thread read. Its line is parsed here only if something asks for text that is on it alone. */
export class SkimmedEntry implements Entry {
  position = 0;
  isDropped = false;
  key: number;
  readonly time: number;
  readonly signalHash: number;
  readonly start: number;
  readonly end: number;
  readonly #traits: Traits;
  readonly stamp: Stamp | undefined;
  readonly #summary: string | undefined;
  readonly #bytes: Buffer;
  #parsed: Entry | undefined;

  constructor(numbers: Float64Array, row: number, { bytes, traits, stamps, summaries }: Tables) {
    this.key = numbers[row + FIELD.key] as number;
    this.time = numbers[row + FIELD.time] as number;
    this.signalHash = numbers[row + FIELD.signalHash] as number;
    this.start = (numbers[row + FIELD.start] as number) | 0;
    this.end = (numbers[row + FIELD.end] as number) | 0;
    this.#traits = traits[numbers[row + FIELD.traits] as number] as Traits;
    this.stamp = itemAt(stamps, numbers[row + FIELD.stamp] as number);
    this.#summary = itemAt(summaries, numbers[row + FIELD.summary] as number);
    this.#bytes = bytes;
  }

  get #whole(): Entry {
    this.#parsed ??= parseLine(this.#bytes.toString("utf8", this.start, this.end)) as Entry;
    return this.#parsed;
  }

  get kind() {
    return this.#traits.kind;
  }
  get severity() {
    return this.#traits.severity;
  }
  get source() {
    return this.#traits.source;
  }
  get owner() {
    return this.#traits.owner;
  }
  get agent() {
    return this.#traits.agent;
  }
  get tool() {
    return this.#traits.tool;
  }
  get suggest() {
    return this.#traits.suggest;
  }
  get pushedBy() {
    return this.#traits.pushedBy;
  }
  get isVent() {
    return this.#traits.isVent;
  }
  get issueUrl() {
    return this.#traits.hasLink ? this.#whole.issueUrl : "";
  }
  get id() {
    return this.#whole.id;
  }
  get isBackfill() {
    return this.#whole.isBackfill;
  }
  get pushId() {
    return this.#whole.pushId;
  }
  get summary() {
    return this.#summary ?? this.#whole.summary;
  }
  get detail() {
    return this.#whole.detail;
  }
  get branch() {
    return this.#whole.branch;
  }
  get tags() {
    return this.#whole.tags;
  }
  get loggedIn() {
    return this.#whole.loggedIn;
  }
  get workspace() {
    return this.#traits.workspace;
  }
  get repo() {
    return this.#traits.repo;
  }
  get sentBy() {
    return this.#traits.sentBy;
  }
  get harness() {
    return this.#whole.harness;
  }
  get sessionId() {
    return this.#whole.sessionId;
  }
}

const itemAt = <T>(items: readonly T[], index: number) => (index === NONE ? undefined : items[index]);
