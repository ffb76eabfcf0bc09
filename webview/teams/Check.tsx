import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { CheckRow } from '../../shared/teams';
import { Icon } from '../ui/Icon';

function lookOf({ state, commit = '' }: CheckRow): readonly [icon: string, words: string] {
  const short = commit.slice(0, 7);
  switch (state) {
    case 'running':
      return ['beaker', l10n.t('Checking {0}.', short)];
    case 'passed':
      return ['check', l10n.t('The check passed on {0}.', short)];
    case 'failed':
      return ['close', l10n.t('The check failed on {0}.', short)];
    case 'not_run':
      return ['warning', l10n.t('Not checked.')];
  }
}

/** What the check command made of a report. Its output shows once the row is opened. */
export function Check({
  check,
  expanded,
}: {
  readonly check: CheckRow;
  readonly expanded: boolean;
}): ReactNode {
  const { state, command, detail, output, returns } = check;
  const [icon, words] = lookOf(check);
  const attempt = returns > 0 && (returns === 1 ? l10n.t('Returned once.') : l10n.t('Returned twice.'));
  return (
    <>
      <p className="fact verdict" data-check={state}>
        <Icon name={icon} />
        <span>{[words, detail, attempt].filter(Boolean).join(' ')}</span>
      </p>
      {expanded && <pre className="fact printed">{[`$ ${command}`, output].filter(Boolean).join('\n')}</pre>}
    </>
  );
}
