import type { Term } from "../text/terms.ts";
import { type ClusterColumns, Clusters, NEIGHBOURS } from "./clusters.ts";
import { grown } from "./spread.ts";
import { type Match, type VectorColumns, Vectors } from "./vectors.ts";

const REACH = { adding: 32, searching: 2000 };
/** One word is half of "slow build" and yet says little, so a text is compared as if it had at least this many. */
const FEWEST_WORDS = 5;

/** All that an index holds. */
export interface IndexColumns {
  vectors: VectorColumns;
  clusters: ClusterColumns;
  fullness: Float32Array<ArrayBuffer>;
}

/** Finds the texts that are like a given one, and clusters them. It knows nothing of signals or decisions. */
export class TextIndex {
  readonly clusters = new Clusters();
  readonly #vectors = new Vectors();
  /** What each text's likeness is multiplied by: less than 1 if it is short, and 0 if it is not to be compared. */
  #fullness = new Float32Array(0);

  get columns(): IndexColumns {
    const fullness = this.#fullness.subarray(0, this.#vectors.size);
    return { vectors: this.#vectors.columns, clusters: this.clusters.columns, fullness };
  }

  /** Makes an empty index what it would be had the first `size` texts of another's `columns` been added. */
  restore({ vectors, clusters, fullness }: IndexColumns, size: number): void {
    this.#vectors.restore(vectors);
    this.clusters.restore(clusters);
    this.#fullness = fullness;
    this.truncate(size);
  }

  /** A text that is not to be compared can be searched for, but is in a cluster of its own. */
  add(terms: readonly Term[], isCompared: boolean): void {
    const words = terms.reduce((sum, { weight }) => sum + weight, 0);
    const fullness = isCompared ? Math.sqrt(Math.min(1, words / FEWEST_WORDS)) : 0;
    this.#vectors.hold(terms);
    const nearest = fullness > 0 ? this.#vectors.candidates(NEIGHBOURS, REACH.adding, this.#isCompared) : [];
    for (const match of nearest) match.score *= fullness * (this.#fullness[match.text] as number);
    this.clusters.add(nearest.sort(bestFirst).slice(0, NEIGHBOURS));
    this.#fullness = grown(this.#fullness, this.#vectors.size + 1);
    this.#fullness[this.#vectors.size] = fullness;
    this.#vectors.store();
  }

  truncate(size: number): void {
    this.#vectors.truncate(size);
    this.clusters.truncate(size);
  }

  search(terms: readonly Term[], most: number, isWanted: (text: number) => boolean): Match[] {
    this.#vectors.hold(terms);
    return this.#vectors.candidates(most, REACH.searching, isWanted).sort(bestFirst).slice(0, most);
  }

  readonly #isCompared = (text: number) => this.#fullness[text] !== 0;
}

const bestFirst = (a: Match, b: Match) => b.score - a.score;
