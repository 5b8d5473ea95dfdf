import { cloneElement, useId, type ComponentProps, type ReactElement, type ReactNode } from 'react';
import { Icon } from './icon.js';

interface FieldProps {
  readonly label: string;
  readonly hint?: ReactNode;
  /** One `input`, `select` or `textarea`. */
  readonly children: ReactElement<{ id?: string; 'aria-describedby'?: string }>;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}hint` : undefined })}
      {hint && <small id={`${id}hint`}>{hint}</small>}
    </div>
  );
}

interface Valued<Value> {
  readonly label: string;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

type TextFieldProps = Valued<string> & { hint?: ReactNode } & Omit<
    ComponentProps<'input'>,
    'value' | 'onChange'
  >;

export function TextField({ label, hint, onChange, ...rest }: TextFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <input autoComplete="off" {...rest} onChange={({ target }) => onChange(target.value)} />
    </Field>
  );
}

/** A labelled `select` whose options are their own names. */
export function Picker<Value extends string>({
  label,
  value,
  onChange,
  options,
}: Valued<Value> & { options: readonly Value[] }): ReactNode {
  return (
    <Field label={label}>
      <select value={value} onChange={({ target }) => onChange(target.value as Value)}>
        {options.map((option) => (
          <option key={option} value={option}>
            {option}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Checkbox({ label, value, onChange }: Valued<boolean>): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" checked={value} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  );
}

export function SearchBox({ label, value, onChange }: Valued<string>): ReactNode {
  return (
    <span className="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </span>
  );
}

/** One of a few, side by side. They are radio buttons, so the arrow keys move between them. */
export function Choice<Value extends string>({
  label,
  value,
  onChange,
  options,
}: Valued<Value> & { options: readonly (readonly [value: Value, label: ReactNode])[] }): ReactNode {
  const name = useId();
  return (
    <div className="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          <span>{text}</span>
        </label>
      ))}
    </div>
  );
}
