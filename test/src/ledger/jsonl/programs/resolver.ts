// Resolves and reopens a ledger's entries. `loop` goes on until killed; `crash N` dies just before its Nth change
// to the disk, beside a writer that holds the ledger open.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { JsonlStore } from "../../../../../src/ledger/jsonl/store.ts";

const [path, mode, step] = process.argv.slice(2);
const store = new JsonlStore(path, { log: console });
const keys = new Set();
await store.follow(({ put }) => {
  for (const { key } of put) keys.add(key);
});
const amend = (amendment) => store.amend([{ keys: [...keys], amendment }]);
const resolve = () => amend({ type: "resolve", stamp: { at: new Date().toISOString(), by: "resolver", reason: "" } });

if (mode === "crash") {
  const { writeSync } = fs;
  const writer = fs.openSync(path, "a");
  let steps = 0;
  for (const name of ["writeFileSync", "fchmodSync", "writeSync", "rmSync"]) {
    const real = fs[name];
    fs[name] = (...args) => {
      if (name === "writeSync" && args[0] !== 1 && ++steps === Number(step)) {
        // A large write can be cut short by the signal.
        writeSync(args[0], args[1], 0, args[1].length >> 1, args[4]);
        process.kill(process.pid, "SIGKILL");
      }
      if (++steps === Number(step)) process.kill(process.pid, "SIGKILL");
      if (name === "writeSync" && args[1][0] === 9) {
        writeSync(writer, '{"summary":"late"}\n{"summary":"la');
        writeSync(1, "wrote late\n");
      }
      return real(...args);
    };
  }
  syncBuiltinESMExports();
  await resolve();
} else {
  for (;;) {
    await resolve();
    console.log("resolved");
    await amend({ type: "reopen" });
  }
}
