export interface Encoded {
  bytes: Buffer;
  /** Of each text, in bytes. */
  lengths: number[];
  /** Lets a later call use the same memory. Call it only once nothing can still be reading `bytes`. */
  release(): void;
}

/** Fresh memory for every batch of a push makes the collector go through the whole heap, again and again. */
const spare = new Set<Buffer>();
const SPARE_BYTES = 1024 * 1024;
const MOST_SPARE = 4;

/** Texts as one run of UTF-8. Joining them first would copy all, at two bytes a character. */
export function encodeAll(texts: readonly string[]): Encoded {
  // Counting the bytes would cost as much as writing them, so there is room for mostly ASCII, and more when needed.
  const likely = Math.ceil(1.1 * texts.reduce((sum, { length }) => sum + length, 0));
  let [bytes = Buffer.allocUnsafe(likely > SPARE_BYTES / 4 ? SPARE_BYTES : likely)] = spare;
  spare.delete(bytes);
  let end = 0;
  const lengths = texts.map((text) => {
    const most = 3 * text.length;
    if (end + most > bytes.length) bytes = Buffer.concat([bytes], 2 * end + most);
    const length = bytes.write(text, end);
    end += length;
    return length;
  });
  const release = () => {
    if (bytes.length === SPARE_BYTES && spare.size < MOST_SPARE) spare.add(bytes);
  };
  return { bytes: bytes.subarray(0, end), lengths, release };
}
