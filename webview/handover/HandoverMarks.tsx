import * as l10n from '@vscode/l10n';
import { Fragment, type ReactNode } from 'react';
import { run } from '../bridge';
import { usePage } from '../store';
import { Icon } from '../ui/Icon';
import { LinkButton } from '../ui/plainButtons';

/** Under a row: the conversation that it came from or went on in. A link never resumes one. */
export function HandoverMarks({ sessionId }: { readonly sessionId: string | undefined }): ReactNode {
  const links = usePage(({ handovers }) => handovers?.[sessionId ?? '']);
  return links?.map(({ way, text, session, isLive, brief }) => (
    <Fragment key={way}>
      <p className="mark">
        <Icon name={way === 'to' ? 'arrow-right' : 'arrow-left'} />{' '}
        <LinkButton onClick={() => run(isLive ? 'goToSession' : 'openTranscript', { session })}>
          {text}
        </LinkButton>
      </p>
      {brief && (
        <p className="mark" role="status">
          <Icon name={brief.state === 'underway' ? 'send' : 'warning'} /> {brief.text}{' '}
          {brief.state === 'failed' && (
            <LinkButton onClick={() => run('resendBrief', { session: sessionId })}>
              {l10n.t('Send Again')}
            </LinkButton>
          )}
        </p>
      )}
    </Fragment>
  ));
}
