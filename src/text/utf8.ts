/** Texts as one run of UTF-8, with the length of each. Joining them first would copy all, at two bytes a character. */
export function encodeAll(texts: readonly string[]): { bytes: Buffer; lengths: number[] } {
  // Counting the bytes would cost as much as writing them, so there is room for mostly ASCII, and more when needed.
  let bytes = Buffer.allocUnsafe(Math.ceil(1.1 * texts.reduce((sum, { length }) => sum + length, 0)));
  let end = 0;
  const lengths = texts.map((text) => {
    const most = 3 * text.length;
    if (end + most > bytes.length) bytes = Buffer.concat([bytes], 2 * end + most);
    const length = bytes.write(text, end);
    end += length;
    return length;
  });
  return { bytes: bytes.subarray(0, end), lengths };
}
