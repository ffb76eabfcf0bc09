import * as l10n from '@vscode/l10n';
import type { KeyboardEvent, ReactNode } from 'react';
import type { AgentDetail } from '../../shared/detail';
import { focusRow } from '../landing';
import { usePage } from '../store';
import { Button } from '../ui/Button';
import { sendDraft, setDraft } from './drafts';

interface Props {
  readonly recipient: string;
  readonly detail: AgentDetail;
}

/** It stays while the agent cannot take a reply, so that a prompt does not take away what is being typed. */
export function ReplyBox({ recipient, detail: { title, status, refusal } }: Props): ReactNode {
  const { text = '', sentAs } = usePage(({ drafts }) => drafts[recipient]) ?? {};
  const isBusy = status === 'working' || status === 'waiting';
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') focusRow();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    if (refusal === undefined) sendDraft(recipient);
  };
  return (
    <div className="reply-box">
      <textarea
        aria-label={l10n.t('Reply to {0}', `"${title}"`)}
        placeholder={refusal ?? (isBusy ? l10n.t('Queue the next task') : l10n.t('Reply'))}
        rows={Math.min(8, Math.max(2, text.split('\n').length))}
        value={text}
        readOnly={sentAs !== undefined}
        onChange={({ target }) => setDraft(recipient, { text: target.value })}
        onKeyDown={onKeyDown}
      />
      <Button
        disabled={text.trim() === '' || sentAs !== undefined || refusal !== undefined}
        onClick={() => sendDraft(recipient)}
      >
        {isBusy ? l10n.t('Queue') : l10n.t('Send')}
      </Button>
      {refusal !== undefined && text !== '' && (
        <p className="muted" role="status">
          {refusal}
        </p>
      )}
    </div>
  );
}
