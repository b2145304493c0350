/** Fresh memory for every batch of a push makes the collector go through the whole heap, again and again. */
const spare: Buffer[] = [];
const SPARE_BYTES = 1024 * 1024;
const MOST_SPARE = 4;
const FIRST_BYTES = 2048;

/** Texts as one run of UTF-8. Joining them first would copy all, at two bytes a character. */
export class Utf8Run {
  #room: Buffer = Buffer.allocUnsafe(FIRST_BYTES);
  #end = 0;

  get bytes(): Buffer {
    return this.#room.subarray(0, this.#end);
  }

  /** Returns the text's length in bytes. */
  add(text: string): number {
    // Counting the bytes first would cost as much as writing them, and no character takes more than three.
    const most = this.#end + 3 * text.length;
    if (most > this.#room.length) {
      const room =
        most > SPARE_BYTES ? Buffer.allocUnsafe(most + this.#end) : (spare.pop() ?? Buffer.allocUnsafe(SPARE_BYTES));
      this.bytes.copy(room);
      this.#room = room;
    }
    const length = this.#room.write(text, this.#end);
    this.#end += length;
    return length;
  }

  /** Lets another run use the memory. Call it only once nothing can still be reading `bytes`. */
  release(): void {
    if (this.#room.length === SPARE_BYTES && spare.length < MOST_SPARE) spare.push(this.#room);
    [this.#room, this.#end] = [Buffer.alloc(0), 0];
  }
}
