/** Reads a signature, such as "ada (slack:U012AB3CD)" or "terminal:ada", or a bare name, which has no tag. */
function personOf(signature: string): { name: string; tag?: string } {
  const [, name, tag] = /^(.*) \(([a-z]+:[^()]+)\)$/.exec(signature) ?? [];
  if (name) return { name, tag };
  const id = /^[a-z]+:(.+)$/.exec(signature)?.[1];
  return id ? { name: id, tag: signature } : { name: signature };
}

export const nameOf = (signature: string): string => personOf(signature).name;

/** One name on two platforms is taken for one person, and so is one account under two names. */
export function isSamePerson(one: string, other: string): boolean {
  const [a, b] = [personOf(one.toLowerCase()), personOf(other.toLowerCase())];
  // A Slack mention may hold only the account's id.
  const isAccountOf = ({ tag }: typeof a, { name }: typeof a) => tag?.endsWith(`:${name}`) === true;
  return a.name === b.name || (a.tag !== undefined && a.tag === b.tag) || isAccountOf(a, b) || isAccountOf(b, a);
}
