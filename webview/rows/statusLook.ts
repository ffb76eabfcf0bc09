import * as l10n from '@vscode/l10n';
import type { OnHost } from '../../shared/hosts';
import type { AgentStatus } from '../../shared/status';
import { type Look, lookOf } from '../../shared/statusLook';
import { usePage } from '../store';
import { useMarks } from './RowMarks';

export function useHasReset(resetsAt = Infinity): boolean {
  return usePage(({ now }) => now >= resetsAt);
}

export function useLook(row: AgentStatus & OnHost, sessionId: string | undefined): Look {
  const { unread } = useMarks(sessionId);
  const hasReset = useHasReset(row.resetsAt);
  if (row.staleSince !== undefined)
    return { icon: 'history', words: l10n.t('stale, was {0}', lookOf(row).words.toLocaleLowerCase()) };
  return row.status === 'limited' && hasReset
    ? { icon: 'debug-continue', words: l10n.t('limit has reset') }
    : lookOf(row, unread);
}
