import type { ReactNode } from 'react';
import { TextField } from '../ui/fields.js';
import type { ScopeDraft } from './scope.js';

interface ScopeFieldsProps {
  readonly value: ScopeDraft;
  readonly onChange: (value: ScopeDraft) => void;
}

export function ScopeFields({ value, onChange }: ScopeFieldsProps): ReactNode {
  return (
    <>
      <TextField
        label="Labels"
        placeholder="Any, or region=eu|us"
        value={value.labels}
        onChange={(labels) => onChange({ ...value, labels })}
      />
      <TextField
        label="Percent"
        inputMode="decimal"
        placeholder="100"
        value={value.percent}
        onChange={(percent) => onChange({ ...value, percent })}
      />
    </>
  );
}
