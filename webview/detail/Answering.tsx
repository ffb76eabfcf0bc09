import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { AgentDetail, PendingReply } from '../../shared/detail';
import type { Target } from '../../shared/protocol';
import { run } from '../bridge';
import { Asked } from '../needs/Asked';
import { useSteady } from '../needs/useSteady';
import { AtResetMark, useMarks } from '../rows/RowMarks';
import { usePage } from '../store';
import { Icon } from '../ui/Icon';
import { LinkButton } from '../ui/plainButtons';
import { ReplyBox } from './ReplyBox';

/** Under the conversation: what the agent asks, the replies that are on their way, and the box for the next. */
export function Answering({ detail }: { readonly detail: AgentDetail }): ReactNode {
  const { menu, workspace, replies, refusal, status } = detail;
  const { terminal, session } = menu.target;
  const need = usePage(({ needs }) => needs?.find(({ id }) => id === session || id === terminal));
  const { canContinue } = useMarks(session);
  // An agent on a host is named by its session.
  const recipient = menu.conditions.onHost ? session : terminal;
  // Whatever lies below a prompt moves its buttons.
  const isSteady = useSteady(
    JSON.stringify([need?.id, need?.prompts.map(({ request }) => request), replies.length]),
  );
  return (
    <div className="answering">
      {need && (
        <div className="needs" role="group" aria-label={l10n.t('Needs you')} tabIndex={-1} data-answers>
          <Asked need={need} isSteady={isSteady} />
        </div>
      )}
      {status === 'error' && <p className="muted">{detail.detail}</p>}
      <AtResetMark sessionId={session} />
      {canContinue && (
        <p>
          {l10n.t('Its turn was cut off.')}{' '}
          <LinkButton onClick={() => run('continueAgent', menu.target)}>{l10n.t('Continue')}</LinkButton>
        </p>
      )}
      {replies.length > 0 && (
        <ul className="pending" aria-label={l10n.t('Replies on their way')}>
          {replies.map((reply) => (
            <Pending key={reply.id} reply={reply} target={{ workspace, session }} />
          ))}
        </ul>
      )}
      {recipient === undefined ? (
        <p className="muted">
          {refusal}{' '}
          {menu.conditions.resumable && (
            <LinkButton onClick={() => run('addSessionToWorkspace', { session })}>{l10n.t('Add')}</LinkButton>
          )}
        </p>
      ) : (
        <ReplyBox key={recipient} recipient={recipient} detail={detail} />
      )}
    </div>
  );
}

interface PendingProps {
  readonly reply: PendingReply;
  readonly target: Target;
}

function Pending({ reply: { id, text, fate, stuck, canCancel }, target }: PendingProps): ReactNode {
  return (
    <li>
      <p className="text">{text}</p>
      <p className="mark" role="status">
        <Icon name={stuck ? 'warning' : 'send'} /> {fate}{' '}
        {canCancel && (
          <LinkButton onClick={() => run('cancelDispatch', { ...target, dispatch: id })}>
            {l10n.t('Cancel')}
          </LinkButton>
        )}
      </p>
    </li>
  );
}
