import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Marks } from '../../shared/attention';
import type { Expiry } from '../../shared/snapshots';
import { run } from '../bridge';
import { HandoverMarks } from '../handover/HandoverMarks';
import { usePage } from '../store';
import { Icon } from '../ui/Icon';
import { LinkButton } from '../ui/plainButtons';

export function useMarks(sessionId: string | undefined): Marks {
  return usePage(({ marks }) => marks?.[sessionId ?? '']) ?? {};
}

/** The lines under a row. */
export function RowMarks({ sessionId }: { readonly sessionId: string | undefined }): ReactNode {
  const { contextFull, reply, held, collisions } = useMarks(sessionId);
  const expiry = usePage(({ expiries }) => expiries?.[sessionId ?? '']);
  const thread = usePage(({ threadNames }) => threadNames?.[sessionId ?? '']);
  return (
    <>
      {collisions?.map((text, index) => (
        <p key={index} className="mark collision">
          <Icon name="warning" /> {text}
        </p>
      ))}
      <HandoverMarks sessionId={sessionId} />
      {thread && (
        <p className="mark">
          <Icon name="notebook" label={l10n.t('Thread')} />{' '}
          <LinkButton onClick={() => run('openThread', { session: sessionId })}>{thread}</LinkButton>
        </p>
      )}
      {expiry && (
        <p className="mark">
          <Icon name={expiry.kept ? 'archive' : 'warning'} /> {expiryInWords(expiry)}
        </p>
      )}
      <AtResetMark sessionId={sessionId} />
      {reply && (
        <p className="mark" role="status">
          <Icon name={reply.stuck ? 'warning' : 'send'} /> {reply.text}
        </p>
      )}
      {held && (
        <p className="mark" role="status">
          <Icon name="debug-pause" /> {held}
        </p>
      )}
      {contextFull !== undefined && (
        <p className="mark">
          <Icon name="warning" /> {l10n.t('Context {0}% full', contextFull)}
        </p>
      )}
    </>
  );
}

export function AtResetMark({ sessionId }: { readonly sessionId: string | undefined }): ReactNode {
  const { atReset } = useMarks(sessionId);
  if (!atReset) return null;
  return (
    <p className="mark" role="status">
      <Icon name={atReset.stuck ? 'warning' : 'debug-continue'} /> {atReset.text}{' '}
      <LinkButton onClick={() => run('cancelContinueAtReset', { session: sessionId })}>
        {l10n.t('Cancel')}
      </LinkButton>
    </p>
  );
}

function expiryInWords({ daysLeft, gone, kept }: Expiry): string {
  if (gone)
    return kept
      ? l10n.t('Its transcript has expired. The kept copy comes back with it.')
      : l10n.t('Its transcript is gone.');
  const when =
    daysLeft <= 1
      ? l10n.t('Its transcript expires within a day.')
      : l10n.t('Its transcript expires in {0} days.', daysLeft);
  return kept ? `${when} ${l10n.t('A copy is kept.')}` : when;
}
