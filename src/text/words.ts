/** 12345 as "12,345". `toLocaleString` would load ICU's data, which a short-lived command can't afford. */
export const number = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

/** "1 entry", "2 entries". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** "a, b and 3 more". */
export function someOf(names: readonly string[], most: number): string {
  const shown = names.slice(0, most).join(", ");
  return names.length > most ? `${shown} and ${number(names.length - most)} more` : shown;
}

/** "×3". A count of one goes without saying. */
export const times = (count = 1): string => (count === 1 ? "" : `×${number(count)}`);

export const withCount = (text: string, count: number): string => `${text} ${times(count)}`.trimEnd();
