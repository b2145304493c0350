/** The summed likeness between each two parts. It is kept between calls, since allocating it would cost more than its use. */
let sums = new Float32Array(0);

/**
 * Divides a few items into parts: each starts alone, and the two parts that are most alike on average are joined for as
 * long as that is above the bar. `eachLink` gives the likeness of items by their places; pairs that it leaves out have none.
 */
export function averageLinkage<Item>(
  items: readonly Item[],
  bar: number,
  eachLink: (link: (one: number, other: number, likeness: number) => void) => void,
): Item[][] {
  const size = items.length;
  if (sums.length < size * size) sums = new Float32Array(size * size);
  sums.fill(0, 0, size * size);
  eachLink((one, other, likeness) => {
    sums[one * size + other] = likeness;
    sums[other * size + one] = likeness;
  });
  const parts = items.map((item) => [item]);
  for (;;) {
    let [into, from, highest] = [-1, -1, bar];
    for (let one = 1; one < parts.length; one++) {
      for (let other = 0; other < one; other++) {
        const sum = sums[one * size + other] as number;
        const pairs = (parts[one] as Item[]).length * (parts[other] as Item[]).length;
        if (sum <= highest * pairs) continue;
        into = other;
        from = one;
        highest = sum / pairs;
      }
    }
    if (into < 0) return parts;
    // The last part takes the place that is left empty.
    const last = parts.length - 1;
    parts[into] = (parts[into] as Item[]).concat(parts[from] as Item[]);
    parts[from] = parts[last] as Item[];
    parts.pop();
    for (let other = 0; other <= last; other++) {
      (sums[into * size + other] as number) += sums[from * size + other] as number;
      sums[other * size + into] = sums[into * size + other] as number;
    }
    for (let other = 0; other < last; other++) {
      sums[from * size + other] = sums[last * size + other] as number;
      sums[other * size + from] = sums[last * size + other] as number;
    }
  }
}
