import { useState } from "preact/hooks";
import { KINDS, OWNERS, SEVERITIES, SOURCES } from "../../../src/ledger/entry.ts";
import { plural } from "../../../src/text/words.ts";
import { type Action, useActions } from "../shell/actions.ts";
import { change, type Route, STATES } from "../shell/route.ts";
import { Button } from "../ui/button.tsx";
import { Dropdown, type Options, Segments } from "../ui/choice.tsx";
import { Icon } from "../ui/icon.tsx";
import { Search } from "../ui/search.tsx";
import { isFleet } from "./listing.ts";
import { lastParts } from "./places.tsx";

/** A signal's detail sets these, and each has too many values for a list. */
const BY_PLACE = ["repo", "tag", "harness"] as const;
const NO_FILTERS = Object.fromEntries(
  ["q", "kind", "severity", "source", "agent", "owner", "before", "is", "assignee", "ids", ...BY_PLACE].map((name) => [
    name,
    "",
  ]),
);

export const isFiltered = (route: Route): boolean => Object.keys(NO_FILTERS).some((name) => route[name as keyof Route]);
export const clearFilters = (): void => change(NO_FILTERS);

const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);
const optionsOf = (none: string, values: readonly string[], name = capitalised): Options => [
  ["", none],
  ...values.map((value) => [value, name(value)] as const),
];

interface Props {
  route: Route;
  agents: string[];
  assignees: string[];
  onLeave(): void;
}

export function Filters({ route, agents, assignees, onLeave }: Props) {
  const [isUnfolded, setUnfolded] = useState(false);
  const choice = (name: keyof Route, label: string, options: Options, disabled = false) => ({
    label,
    options,
    disabled,
    value: disabled ? "" : route[name],
    onChange: (value: string) => change({ [name]: value }),
  });
  const kind = choice("kind", "Kind", optionsOf("All", KINDS));
  const sort = choice(
    "sort",
    "Sort",
    optionsOf("Worst first", ["recent", "frequent"], (by) => `Most ${by}`),
  );
  const dropdowns = [
    choice("severity", "Severity", optionsOf("Any", SEVERITIES.toReversed())),
    choice("source", "Source", optionsOf("Any", SOURCES)),
    choice("agent", "Agent", optionsOf("Any", agents, String)),
    choice("owner", "Owner", optionsOf("Any", OWNERS)),
    choice("before", "Quiet for", optionsOf("Any", [...new Set(["7d", "30d", "90d", route.before || "7d"])], String)),
    choice("is", "State", optionsOf("Any", STATES), isFleet(route)),
    choice(
      "assignee",
      "Assignee",
      optionsOf("Any", ["me", ...assignees], (name) => (name === "me" ? "Me" : name)),
      isFleet(route),
    ),
  ];
  const toggleResolved = () => change({ resolved: route.resolved ? "" : "true" });
  useActions([
    { label: "Show or hide resolved", group: "Filter", keys: ["v"], run: !isFleet(route) && toggleResolved },
    { label: "Clear filters", group: "Filter", run: isFiltered(route) && clearFilters },
    ...[kind, sort, ...dropdowns].flatMap(({ label, options, value, disabled, onChange }) =>
      options.map(
        ([one, name]): Action => ({
          label: `${label}: ${name}`,
          group: "Filter",
          run: !disabled && one !== value && (() => onChange(one)),
        }),
      ),
    ),
  ]);

  return (
    <search class={isUnfolded ? "filters is-unfolded" : "filters"}>
      <div class="filter-line">
        <Search q={route.q} placeholder="Search summary, detail, tool, id" onLeave={onLeave} />
        <button type="button" class="button unfold" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
          <Icon name="filter" /> Filters
        </button>
        <Dropdown {...sort} />
      </div>
      <div class="filter-line">
        <Segments {...kind} />
        {dropdowns.map((dropdown) => (
          <Dropdown key={dropdown.label} {...dropdown} />
        ))}
        {BY_PLACE.filter((name) => route[name]).map((name) => (
          <Button
            key={name}
            label={`${capitalised(name)}: ${lastParts(route[name])}`}
            icon="close"
            onClick={() => change({ [name]: "" })}
          />
        ))}
        {route.ids && <span class="muted">Only {plural(route.ids.split(",").length, "linked signal")}</span>}
        {isFiltered(route) && <Button label="Clear" icon="close" look="quiet" onClick={clearFilters} />}
        <label class="check">
          <input
            type="checkbox"
            checked={route.resolved !== "" && !isFleet(route)}
            disabled={isFleet(route)}
            onChange={toggleResolved}
          />
          Show resolved
        </label>
      </div>
    </search>
  );
}
