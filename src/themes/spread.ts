/** A sparse vector, spread over an array so that reading or adding to any one weight is cheap. */
export class Spread {
  readonly weights: Float32Array;
  /** The first `count` of these are the places that have a weight. */
  readonly filled: Int32Array;
  count = 0;

  constructor(places: number) {
    this.weights = new Float32Array(places);
    this.filled = new Int32Array(places);
  }

  add(place: number, weight: number): void {
    if (this.weights[place] === 0) this.filled[this.count++] = place;
    (this.weights[place] as number) += weight;
  }

  clear(): void {
    while (this.count > 0) this.weights[this.filled[--this.count] as number] = 0;
  }

  length(): number {
    let squares = 0;
    for (let at = 0; at < this.count; at++) {
      const weight = this.weights[this.filled[at] as number] as number;
      squares += weight * weight;
    }
    return Math.sqrt(squares);
  }

  /** The `most` heaviest places of those wanted, heaviest first. */
  heaviest(most: number, isWanted: (place: number) => boolean): number[] {
    const { weights } = this;
    const best: number[] = [];
    let bar = 0;
    for (let at = 0; at < this.count; at++) {
      const place = this.filled[at] as number;
      const weight = weights[place] as number;
      if (weight <= bar || !isWanted(place)) continue;
      let rank = Math.min(best.length, most - 1);
      for (; rank > 0 && (weights[best[rank - 1] as number] as number) < weight; rank--) {
        best[rank] = best[rank - 1] as number;
      }
      best[rank] = place;
      if (best.length === most) bar = weights[best[most - 1] as number] as number;
    }
    return best;
  }
}

/** The column itself if it has this length, or else a longer copy. */
export function grown<Column extends Int32Array | Float32Array>(column: Column, length: number): Column {
  if (length <= column.length) return column;
  const longer = new (column.constructor as new (length: number) => Column)(Math.ceil(1.5 * length) + 1024);
  longer.set(column);
  return longer;
}
