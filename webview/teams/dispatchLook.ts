import * as l10n from '@vscode/l10n';
import type { Status } from '../../shared/status';
import type { DispatchRow } from '../../shared/teams';

/** An icon, words, and the status whose colour it borrows. */
type Look = readonly [string, string, Status];

export function lookOfDispatch({ state, result, check }: DispatchRow): Look {
  switch (state) {
    case 'queued':
      return ['clock', l10n.t('queued'), 'open'];
    case 'sent':
      return ['send', l10n.t('being delivered'), 'open'];
    case 'working':
      return ['sync', l10n.t('delivered, working'), 'working'];
    case 'checking':
      return ['sync', l10n.t('reported, checking'), 'working'];
    case 'returning':
      return ['reply', l10n.t('going back to the worker'), 'open'];
    case 'held':
      return ['debug-pause', l10n.t('HELD BACK'), 'waiting'];
    case 'waiting_for_user':
      return ['question', l10n.t('WAITING FOR YOU'), 'waiting'];
    case 'idle_without_report':
      return ['warning', l10n.t('IDLE, NO REPORT'), 'waiting'];
    case 'exited':
      return ['debug-disconnect', l10n.t('worker not running'), 'error'];
    case 'undelivered':
      return ['error', l10n.t('not delivered'), 'error'];
    case 'cancelled':
      return ['circle-slash', l10n.t('cancelled'), 'closed'];
    case 'superseded':
      return ['circle-slash', l10n.t('superseded'), 'closed'];
    case 'done':
      if (result?.outcome === 'succeeded')
        return check?.state === 'failed'
          ? ['error', l10n.t('failed its check'), 'error']
          : ['pass', l10n.t('succeeded'), 'idle'];
      return result?.outcome === 'blocked'
        ? ['stop-circle', l10n.t('BLOCKED'), 'waiting']
        : ['error', l10n.t('failed'), 'error'];
  }
}
