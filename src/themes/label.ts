import { termsOf } from "../text/terms.ts";
import { clausesOf, LABEL_LIMIT, phrasesOf, tidy, withoutAsides, withoutBold, withoutTickets } from "./phrases.ts";
import { isCut } from "./report.ts";

/** A large theme is judged by this many of its summaries, and quoted from fewer still. */
const MOST_COUNTED = 40;
const MOST_QUOTED = 8;
/** A path says where a problem showed, which is seldom what it is. */
const PATH_WEIGHT = 0.5;
/** Among phrases that say as much, the shorter wins. */
const COST_PER_CHARACTER = 0.003;
/** Fewer words than this name a thing, and say nothing about it. */
const FEWEST_WORDS = 4;

/** Reports tend to run "doing this → that went wrong, so I had to…", and only the middle part names the problem. */
const SCENE = /^\s*(?!\w*thing\b|missing\b|string\b)(?:[a-z]{3,}ing|ran|tried|attempted|while|when|after|during)\s/i;
const LEADS_TO = /^(?:\s(?:[-=]+>|→)|:)\s/;
const AFTERMATH = /^\s*(?:I |we )?(?:had to|needed|worked around)\b|\b(?:should|would|could)\s(?!not)/i;
const FAULT =
  /n['’]t\b|\b(?:no|not|never|cannot|without|fail\w*|error\w*|reject\w*|refus\w*|den(?:y|ie)\w*|miss(?:ing|es|ed)|lacks?|crash\w*|hangs?|hung|stall\w*|br(?:eaks?|oken?)|block(?:s|ed)|time[ds]? ?out|stale|wrong\w*|invalid|unknown|ignor\w*|silently|false\w*|thr[eo]ws?|die[ds]|exceed\w*|too)\b/i;
/** From after its arrow, if it has one. */
const FIRST_SENTENCE = /^(?:(?:[^.;\n]|\.\S)*? (?:->|→) )?(.{20,}?)(?=(?<!\.|e\.g|i\.e)[.;](?:\s|$)|\n|$)/;
const ROLE_WORTH = { fault: 1.4, faultyScene: 0.9, aside: 0.25 };

/** How much each stem says of a theme. */
type Worth = Map<number, number>;

const spaced = <T>(items: readonly T[], most: number): T[] =>
  items.filter((_, at) => at % Math.ceil(items.length / most) === 0);

function worthOf(texts: readonly string[]): Worth {
  const holders = new Map<number, number>();
  for (const text of texts) {
    const weights = new Map(
      termsOf(text).map(({ stem, weight, variable }) => [stem, weight * (variable ? PATH_WEIGHT : 1)]),
    );
    for (const [stem, weight] of weights) holders.set(stem, (holders.get(stem) ?? 0) + weight);
  }
  // Squared, so that what the texts share outweighs the rare words of any one.
  for (const [stem, count] of holders) holders.set(stem, (count / texts.length) ** 2);
  return holders;
}

function roleWorth(clause: string, phrase: string, isScene: boolean): number {
  if (AFTERMATH.test(clause)) return ROLE_WORTH.aside;
  if (isScene) return FAULT.test(phrase) ? ROLE_WORTH.faultyScene : ROLE_WORTH.aside;
  return FAULT.test(phrase) ? ROLE_WORTH.fault : 1;
}

/** How much of the theme a phrase says, for its length. */
function contentOf(phrase: string, worth: Worth): number {
  let sum = 0;
  for (const stem of new Set(termsOf(phrase).map(({ stem }) => stem))) sum += worth.get(stem) ?? 0;
  const words = /[^ -~]/.test(phrase) ? FEWEST_WORDS : phrase.split(" ", FEWEST_WORDS).length;
  return sum * (words / FEWEST_WORDS) * (1 - COST_PER_CHARACTER * phrase.length);
}

/** A label, and the place of the summary that it quotes. */
export interface Quote {
  label: string;
  from: number;
}

/** The clause of these summaries that best says what they share and names a fault. There must be at least one. */
export function labelOf(summaries: readonly string[]): Quote {
  const first = withoutTickets(withoutBold(summaries[0] as string));
  const isAlone = summaries.length === 1;
  const whole = first
    .replace(/\s+/g, " ")
    .replace(/(?<=\w)\. ?$/, "")
    .trim();
  if (isAlone && whole.length <= LABEL_LIMIT && !isCut(whole)) return { label: whole, from: 0 };

  const worth = worthOf(spaced(summaries, MOST_COUNTED));
  // One text has no others to show what matters in it, so the order of its clauses counts for more.
  const fading = isAlone ? 2 : 10;
  let best = { phrase: "", from: 0, score: 0 };
  for (const from of spaced([...summaries.keys()], MOST_QUOTED)) {
    const summary = summaries[from] as string;
    const text = withoutTickets(withoutAsides(withoutBold(summary)));
    const clauses = clausesOf(text);
    for (const [place, clause] of clauses.entries()) {
      const isScene =
        place === 0 && clauses.length > 1 && (SCENE.test(clause) || LEADS_TO.test(text.slice(clause.length)));
      for (const { phrase, wholeness } of phrasesOf(clause, place === clauses.length - 1 && isCut(summary))) {
        // Early clauses tell what happened; late ones, what was done about it.
        const placed = (wholeness * roleWorth(clause, phrase, isScene)) / (1 + place / fading);
        const score = placed * contentOf(phrase, worth);
        if (score > best.score) best = { phrase, from, score };
      }
    }
  }
  // With no fault named and no other text to go by, one clause may be only the setting.
  const sentence = isAlone && !FAULT.test(best.phrase) && FIRST_SENTENCE.exec(withoutAsides(first))?.[1];
  if (sentence && !isCut(sentence)) return { label: tidy(sentence.replace(/\s+/g, " ")), from: 0 };
  if (best.score > 0) return { label: tidy(best.phrase), from: best.from };
  return { label: isCut(summaries[0] as string) ? whole.replace(/ \S*$/, " …") : whole, from: 0 };
}
