import * as l10n from '@vscode/l10n';
import type { RowStatus } from '../../shared/view';

interface Look {
  readonly icon: string;
  readonly words: string;
  readonly spin?: boolean;
}

/** Every status has its own icon and its own words: colour only adds to them. */
export function lookOf({ status, unanswered, uncertain }: RowStatus): Look {
  switch (status) {
    case 'loading':
      return { icon: 'loading', spin: true, words: l10n.t('loading') };
    case 'working':
      return unanswered
        ? { icon: 'comment', words: l10n.t('thinking') }
        : { icon: 'sync', spin: true, words: l10n.t('working') };
    case 'waiting':
      return { icon: 'question', words: uncertain ? l10n.t('PROBABLY WAITING') : l10n.t('WAITING FOR YOU') };
    case 'idle':
      return { icon: 'circle-filled', words: l10n.t('idle') };
    case 'error':
      return { icon: 'error', words: l10n.t('error') };
    case 'open':
      return { icon: 'terminal', words: l10n.t('open') };
    case 'closed':
      return { icon: 'circle', words: l10n.t('not open') };
  }
}
