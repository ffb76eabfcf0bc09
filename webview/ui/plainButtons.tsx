import type { MouseEvent, ReactNode } from 'react';
import { onFirstClick } from './firstClick';
import { Icon } from './Icon';

interface LinkButtonProps {
  readonly children: ReactNode;
  readonly onClick: () => void;
}

export function LinkButton({ children, onClick }: LinkButtonProps): ReactNode {
  return (
    <button type="button" className="link" onClick={onFirstClick(onClick)}>
      {children}
    </button>
  );
}

interface IconButtonProps {
  readonly icon: string;
  readonly label: string;
  readonly onClick: (event: MouseEvent) => void;
}

export function IconButton({ icon, label, onClick }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={label}
      onClick={onFirstClick(onClick)}
    >
      <Icon name={icon} />
    </button>
  );
}

/** Opens the editor's own context menu of whatever the button sits in. */
export function MenuButton({ label }: { readonly label: string }): ReactNode {
  const open = ({ currentTarget }: MouseEvent): void => {
    const { left: clientX, bottom: clientY } = currentTarget.getBoundingClientRect();
    currentTarget.dispatchEvent(
      new window.MouseEvent('contextmenu', { bubbles: true, cancelable: true, clientX, clientY }),
    );
  };
  return <IconButton icon="ellipsis" label={label} onClick={open} />;
}
