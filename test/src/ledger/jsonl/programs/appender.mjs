// Appends numbered lines with no lock, holding the file open if its name says so. With a limit, it trims as protoAgent does.
import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";

const [path, name, count, limit] = process.argv.slice(2);
const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

const held = name.startsWith("held") && openSync(path, "a");

for (let n = 0; n < Number(count); n++) {
  const fd = held || openSync(path, "a");
  pause(n % 100 === 0 ? 20 : 0.5);
  const entry = { ts: new Date().toISOString(), summary: `noise ${n % 5}`, detail: `${name}-${n}` };
  writeSync(fd, `${JSON.stringify(entry)}\n`);
  if (!held) closeSync(fd);
  const lines = limit ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  if (lines.length > Number(limit) + 20) {
    pause(3);
    writeFileSync(path, `${lines.slice(-limit).join("\n")}\n`);
  }
}
