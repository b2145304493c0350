export type Options = readonly (readonly [value: string, label: string])[];

interface Props {
  label: string;
  value: string;
  options: Options;
  disabled?: boolean;
  onChange(value: string): void;
}

export function Segments({ label, value, options, onChange }: Props) {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([one, name]) => (
        <button key={one} type="button" aria-pressed={one === value} onClick={() => onChange(one)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

/** A native select, laid over a pill that is as wide as the chosen option. */
export function Dropdown({ label, value, options, disabled, onChange }: Props) {
  const all: Options = options.some(([one]) => one === value) ? options : [...options, [value, value]];
  const chosen = all.find(([one]) => one === value)?.[1];
  return (
    <div class={value ? "dropdown is-set" : "dropdown"}>
      <span aria-hidden="true">
        {label} {chosen !== "Any" && <b>{chosen}</b>}
      </span>
      <select
        aria-label={label}
        value={value}
        disabled={disabled}
        onChange={({ currentTarget }) => onChange(currentTarget.value)}
      >
        {all.map(([one, name]) => (
          <option key={one} value={one}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
