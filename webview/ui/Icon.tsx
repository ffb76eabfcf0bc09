import type { ReactNode } from 'react';

interface Props {
  readonly name: string;
  readonly spin?: boolean;
  /** For an icon that says something which no text beside it does. */
  readonly label?: string;
}

export function Icon({ name, spin, label }: Props): ReactNode {
  const className = `codicon codicon-${name}${spin ? ' spin' : ''}`;
  return label ? (
    <span className={className} role="img" aria-label={label} title={label} />
  ) : (
    <span className={className} aria-hidden />
  );
}
