import { dirname, relative, sep } from "node:path";
import { type Document, isMap, isNode, isScalar, isSeq, type Node, YAMLSeq } from "yaml";
import { FrictionError } from "../errors.ts";
import { editConfig, remove } from "./edit.ts";
import { expandPath, type Paths, USUAL_PLACES } from "./paths.ts";

/** Adds absolute paths to `ledgers`. Without that key protoAgent's usual places are followed, and they stay so. */
export function addLedgers(paths: Paths, added: string[]): Promise<void> {
  return editConfig(paths, (document) => {
    const list = ledgerList(document);
    if (list.items.length === 0) list.flow = false;
    for (const path of added) list.add(document.createNode(shortPath(path, paths.home)));
  });
}

/** Takes out of `ledgers` the items with these absolute paths. Their comments stay. */
export function removeLedgers(paths: Paths, removed: string[]): Promise<void> {
  return editConfig(paths, (document) => {
    remove(ledgerList(document), (item) => {
      const path = String(isMap(item) ? item.get("path") : (item as Node).toJSON()).trim();
      return removed.includes(expandPath(path, paths.home, dirname(paths.config)));
    });
  });
}

/** With `~` for the home folder. */
export const shortPath = (path: string, home: string): string =>
  path.startsWith(home + sep) ? `~${sep}${relative(home, path)}` : path;

function ledgerList(document: Document): YAMLSeq<Node> {
  const old = document.get("ledgers", true);
  if (isSeq<Node>(old)) return old;
  if (isNode(old) && !isScalar(old) && !isMap(old))
    throw new FrictionError("ledgers: is an alias in the config file. Edit it there.");
  const list = new YAMLSeq<Node>(document.schema);
  if (isMap(old) || (isScalar(old) && old.value !== null)) list.add(old);
  else {
    list.add(Object.assign(document.createNode(USUAL_PLACES), { comment: " protoAgent's usual places" }));
    if (isNode(old)) list.commentBefore = old.comment ?? old.commentBefore;
  }
  document.set("ledgers", list);
  return list;
}
