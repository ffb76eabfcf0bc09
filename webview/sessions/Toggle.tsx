import type { ReactNode } from 'react';
import { Icon } from '../ui/Icon';

interface Props {
  readonly icon: string;
  readonly label: string;
  readonly pressed: boolean;
  readonly onClick: () => void;
}

export function Toggle({ icon, label, pressed, onClick }: Props): ReactNode {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      aria-pressed={pressed}
      title={label}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
