import { embedTexts } from "./seen.ts";

/** Where in the body the fault is, and what Discord says of it. */
export type Problem = [path: string, message: string];

function length(path: string, value, least: number, most: number): Problem[] {
  if (value === undefined || value === null) return least > 0 ? [[path, "This field is required"]] : [];
  if (typeof value === "string" && !value.isWellFormed()) return [[path, "The request body contains invalid JSON."]];
  const blank = least > 0 && typeof value === "string" && !value.trim();
  const fits = !blank && value.length >= least && value.length <= most;
  return fits ? [] : [[path, `Must be between ${least} and ${most} in length.`]];
}

const unless = (fine: unknown, path: string, message: string): Problem[] => (fine ? [] : [[path, message]]);

const isLink = (url: string) =>
  /^https?:\/\/\S+$/.test(url) && URL.canParse(url) && /[^.]\.[^.]/.test(new URL(url).hostname);

function embedProblems(embed, path: string): Problem[] {
  return [
    ...unless(embedTexts(embed).join("").trim(), `${path}.description`, "This field is required"),
    ...length(`${path}.title`, embed.title, 0, 256),
    ...length(`${path}.description`, embed.description, 0, 4096),
    ...length(`${path}.footer.text`, embed.footer?.text, 0, 2048),
    ...length(`${path}.fields`, embed.fields, 0, 25),
    ...(embed.fields ?? []).flatMap(({ name, value }, index) => [
      ...length(`${path}.fields.${index}.name`, name, 1, 256),
      ...length(`${path}.fields.${index}.value`, value, 1, 1024),
    ]),
    ...unless(embed.url === undefined || isLink(embed.url), `${path}.url`, "Not a well formed URL."),
  ];
}

function buttonProblems({ type, style, label, url, custom_id: id }, path: string): Problem[] {
  return [
    ...unless(type === 2 && style >= 1 && style <= 5, path, "Not a button"),
    ...length(`${path}.label`, label, 1, 80),
    ...unless(!(url && id), path, "A custom id and URL cannot both be specified"),
    ...(style === 5
      ? [...length(`${path}.url`, url, 1, 512), ...unless(isLink(url), `${path}.url`, "Not a well formed URL.")]
      : length(`${path}.custom_id`, id, 1, 100)),
  ];
}

export function messageProblems({
  content,
  embeds = [],
  components = [],
  nonce,
  allowed_mentions: allowed,
}): Problem[] {
  const ids = components.flatMap((row) => row.components ?? []).flatMap((button) => button.custom_id ?? []);
  const listedTwice = ["users", "roles"].some((kind) => allowed?.parse?.includes(kind) && allowed[kind]?.length);
  return [
    ...unless(content?.trim() || embeds.length || components.length, "content", "Cannot send an empty message"),
    ...length("content", content, 0, 2000),
    ...length("nonce", nonce, 0, 25),
    ...length("embeds", embeds, 0, 10),
    ...unless(embeds.flatMap(embedTexts).join("").length <= 6000, "embeds", "Embed size exceeds maximum size of 6000"),
    ...embeds.flatMap((embed, index) => embedProblems(embed, `embeds.${index}`)),
    ...length("components", components, 0, 5),
    ...components.flatMap((row, index) => [
      ...unless(row.type === 1, `components.${index}`, "Not an action row"),
      ...length(`components.${index}.components`, row.components, 1, 5),
      ...(row.components ?? []).flatMap((button, at) => buttonProblems(button, `components.${index}.components.${at}`)),
    ]),
    ...unless(new Set(ids).size === ids.length, "components", "Component custom id cannot be duplicated"),
    ...unless(!listedTwice, "allowed_mentions", "parse and a list of ids are mutually exclusive."),
  ];
}

export const modalProblems = ({ custom_id, title, components }): Problem[] => [
  ...length("custom_id", custom_id, 1, 100),
  ...length("title", title, 1, 45),
  ...length("components", components, 1, 5),
  ...(components ?? []).flatMap(({ type, label, description, component: input }, index) => [
    ...unless(type === 18 && input?.type === 4 && !input.label, `components.${index}`, "Not a labelled text input"),
    ...length(`components.${index}.label`, label, 1, 45),
    ...length(`components.${index}.description`, description, 0, 100),
    ...length(`components.${index}.component.custom_id`, input?.custom_id, 1, 100),
    ...length(`components.${index}.component.value`, input?.value, 0, input?.max_length ?? 4000),
    ...unless((input?.max_length ?? 1) <= 4000, `components.${index}.component.max_length`, "Must be 4000 or less"),
  ]),
];

export const choiceProblems = ({ choices }): Problem[] => [
  ...unless(choices?.length <= 25, "choices", "Must be 25 or fewer in length."),
  ...(choices ?? []).flatMap(({ name, value }, index) => [
    ...length(`choices.${index}.name`, name, 1, 100),
    ...length(`choices.${index}.value`, value, 1, 100),
  ]),
];

export const commandProblems = (command): Problem[] =>
  [command, ...(command.options ?? [])].flatMap(({ name, description }) => [
    ...unless(/^[a-z\d_-]{1,32}$/.test(name), "name", "Command name is invalid"),
    ...length("description", description, 1, 100),
  ]);
