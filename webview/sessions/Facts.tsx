import type { ReactNode } from 'react';
import type { PastRow } from '../../shared/sessions';
import { Icon } from '../ui/Icon';

interface Props {
  readonly row: PastRow;
  readonly more?: readonly (string | undefined)[];
}

/** The line under a session's title. */
export function Facts({ row: { project, branch, account }, more = [] }: Props): ReactNode {
  const facts = [
    { icon: 'folder', text: project },
    { icon: 'git-branch', text: branch },
    { icon: 'account', text: account },
    ...more.map((text) => ({ icon: undefined, text })),
  ];
  return (
    <p className="facts">
      {facts.map(
        ({ icon, text }, place) =>
          text && (
            <span key={place}>
              {icon && <Icon name={icon} />}
              {text}
            </span>
          ),
      )}
    </p>
  );
}
