import { averageLinkage } from "./linkage.ts";
import { grown, Spread } from "./spread.ts";
import type { Match } from "./vectors.ts";

/** How many earlier texts each one is linked to. A cluster of this size only grows, which bounds the work for one text. */
export const NEIGHBOURS = 16;
/** How alike the texts of a cluster must be on average. */
const JOINS_AT = 0.2;
/** The more texts there are, the more are alike by chance. */
const RISE = { from: 400, perDoubling: 0.01 };
/** A new text can rearrange this many clusters. */
const MOST_REARRANGED = 2;

/** The numbers of its texts, in order. */
type Cluster = number[];

export interface ClusterColumns {
  neighbours: Int32Array<ArrayBuffer>;
  likeness: Float32Array<ArrayBuffer>;
  clusterOf: Cluster[];
  replaced: Map<number, Cluster[]>;
}

/**
 * Clusters texts as they come. The first report of a problem often joins a cluster that is only somewhat like it, and
 * that shows when the second comes. So each new text is clustered afresh with the texts of the clusters nearest to it,
 * which scores as well as clustering all the texts at once.
 */
export class Clusters {
  /** `NEIGHBOURS` places for each text, nearest first. A likeness of 0 ends the list. */
  #neighbours = new Int32Array(0);
  #likeness = new Float32Array(0);
  #clusterOf: Cluster[] = [];
  /** For each text that moved others, the clusters that they were in before. */
  #replaced = new Map<number, Cluster[]>();
  #firstMoved = Infinity;
  #scratch = new Spread(0);

  get columns(): ClusterColumns {
    const end = this.#clusterOf.length * NEIGHBOURS;
    const [neighbours, likeness] = [this.#neighbours.subarray(0, end), this.#likeness.subarray(0, end)];
    return { neighbours, likeness, clusterOf: this.#clusterOf, replaced: this.#replaced };
  }

  restore({ neighbours, likeness, clusterOf, replaced }: ClusterColumns): void {
    [this.#neighbours, this.#likeness, this.#clusterOf, this.#replaced] = [neighbours, likeness, clusterOf, replaced];
  }

  /** Takes in the next text, given the earlier ones that it is most like, best first. */
  add(nearest: readonly Match[]): void {
    const text = this.#clusterOf.length;
    this.#neighbours = grown(this.#neighbours, (text + 1) * NEIGHBOURS);
    this.#likeness = grown(this.#likeness, (text + 1) * NEIGHBOURS);
    for (let at = 0; at < NEIGHBOURS; at++) {
      this.#neighbours[text * NEIGHBOURS + at] = nearest[at]?.text ?? 0;
      this.#likeness[text * NEIGHBOURS + at] = nearest[at]?.score ?? 0;
    }
    if (this.#scratch.weights.length <= text) this.#scratch = new Spread(2 * text + 2);

    const bar = JOINS_AT + RISE.perDoubling * Math.log2(Math.max(1, text / RISE.from));
    const likeliest = this.#likeliest(nearest, bar);
    if (likeliest.length >= NEIGHBOURS) this.#join(text, likeliest);
    else this.#rearrange(text, this.#smallClustersOf(nearest, bar), bar);
  }

  /** Forgets all but the first `size` texts, as if the others had never been added. */
  truncate(size: number): void {
    for (let text = this.#clusterOf.length - 1; text >= size; text--) {
      (this.#clusterOf.pop() as Cluster).pop();
      this.#move(this.#replaced.get(text) ?? []);
      this.#replaced.delete(text);
    }
  }

  /** The first text that has changed clusters since this was last asked, or Infinity. */
  takeFirstMoved(): number {
    const first = this.#firstMoved;
    this.#firstMoved = Infinity;
    return first;
  }

  /** Of the wanted texts that came before this one in its cluster, the one that is most like it. */
  nearestMate(text: number, isWanted?: (other: number) => boolean): number | undefined {
    const cluster = this.#clusterOf[text] as Cluster;
    if (cluster[0] === text) return undefined;
    for (let at = text * NEIGHBOURS; at < (text + 1) * NEIGHBOURS && this.#likeness[at] !== 0; at++) {
      const other = this.#neighbours[at] as number;
      if (this.#clusterOf[other] === cluster && (!isWanted || isWanted(other))) return other;
    }
    return cluster.find((other) => other < text && (!isWanted || isWanted(other)));
  }

  /** The cluster that a text is most like on average, or an empty one. */
  #likeliest(nearest: readonly Match[], bar: number): Cluster {
    const sums = this.#scratch;
    sums.clear();
    for (const { text, score } of nearest) sums.add((this.#clusterOf[text] as Cluster)[0] as number, score);
    let best: Cluster = [];
    let highest = bar;
    for (let at = 0; at < sums.count; at++) {
      const cluster = this.#clusterOf[sums.filled[at] as number] as Cluster;
      const average = (sums.weights[cluster[0] as number] as number) / Math.min(cluster.length, NEIGHBOURS);
      if (average <= highest) continue;
      best = cluster;
      highest = average;
    }
    return best;
  }

  #smallClustersOf(nearest: readonly Match[], bar: number): Cluster[] {
    const near: Cluster[] = [];
    for (const { text, score } of nearest) {
      if (score <= bar || near.length === MOST_REARRANGED) break;
      const cluster = this.#clusterOf[text] as Cluster;
      if (cluster.length < NEIGHBOURS && !near.includes(cluster)) near.push(cluster);
    }
    return near;
  }

  #rearrange(text: number, near: Cluster[], bar: number): void {
    const texts = [text].concat(...near);
    const places = this.#scratch;
    places.clear();
    for (let place = 0; place < texts.length; place++) places.add(texts[place] as number, place + 1);
    const parts = averageLinkage(texts, bar, (link) => {
      for (let place = 0; place < texts.length; place++) {
        const start = (texts[place] as number) * NEIGHBOURS;
        for (let at = start; at < start + NEIGHBOURS && this.#likeness[at] !== 0; at++) {
          const other = (places.weights[this.#neighbours[at] as number] as number) - 1;
          if (other >= 0) link(place, other, this.#likeness[at] as number);
        }
      }
    });
    if (parts.every((part) => this.#isAsItWas(part, text))) {
      const mate = parts.find((part) => part.includes(text))?.find((other) => other !== text);
      this.#join(text, mate === undefined ? [] : (this.#clusterOf[mate] as Cluster));
    } else {
      this.#replaced.set(text, near);
      this.#move(parts.map((part) => part.sort((a, b) => a - b)));
    }
  }

  /** Whether these texts, but for a new one, are all of one cluster or none. */
  #isAsItWas(part: readonly number[], text: number): boolean {
    const others = part.filter((other) => other !== text);
    const cluster = this.#clusterOf[others[0] ?? text] ?? [];
    return cluster.length === others.length && others.every((other) => this.#clusterOf[other] === cluster);
  }

  #join(text: number, cluster: Cluster): void {
    // An array that is pushed to takes room for 17, and most texts stand alone.
    if (cluster.length > 0) cluster.push(text);
    this.#clusterOf[text] = cluster.length > 0 ? cluster : [text];
  }

  #move(clusters: readonly Cluster[]): void {
    for (const cluster of clusters) {
      for (const text of cluster) this.#clusterOf[text] = cluster;
      this.#firstMoved = Math.min(this.#firstMoved, cluster[0] as number);
    }
  }
}
