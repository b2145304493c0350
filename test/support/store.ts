/** Follows a store, and keeps what it reports. */
export async function followStore(store) {
  const held = new Map();
  const changes = [];
  await store.follow((change) => {
    changes.push(change);
    for (const entry of change.put) held.set(entry.key, entry);
    for (const key of change.gone) held.delete(key);
  });
  const entries = () => [...held.values()].sort((a, b) => a.position - b.position);
  return { store, held, changes, entries, keys: () => entries().map(({ key }) => key) };
}
