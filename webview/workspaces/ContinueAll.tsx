import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import { run } from '../bridge';
import { usePage } from '../store';
import { Icon } from '../ui/Icon';
import { LinkButton } from '../ui/plainButtons';

/** A single interrupted agent is told by its own row. */
export function ContinueAll(): ReactNode {
  const count = usePage(({ marks = {} }) => Object.values(marks).filter((each) => each.canContinue).length);
  if (count < 2) return null;
  return (
    <div className="notice offer" role="status">
      <Icon name="debug-disconnect" />
      <p>
        {l10n.t('{0} agents were interrupted.', count)}{' '}
        <LinkButton onClick={() => run('continueAll')}>{l10n.t('Continue All')}</LinkButton>
      </p>
    </div>
  );
}
