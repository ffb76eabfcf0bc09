import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { EntryRow, ThreadRow } from '../../shared/threads';
import { menuContext, run } from '../bridge';
import { IconButton, LinkButton } from '../ui/plainButtons';
import { Icon } from '../ui/Icon';

interface ItemProps {
  readonly icon: string;
  readonly kind: string;
  readonly text: string;
  readonly note?: string;
  /** For a menu of its own, in place of its thread's. */
  readonly menu?: string;
  readonly onClick: () => void;
  readonly children?: ReactNode;
}

function lookOf(kind: EntryRow['kind']): Pick<ItemProps, 'icon' | 'kind'> {
  const looks = {
    decision: { icon: 'law', kind: l10n.t('Decision') },
    debate: { icon: 'comment-discussion', kind: l10n.t('Debate') },
    session: { icon: 'history', kind: l10n.t('Session log') },
  };
  return looks[kind];
}

export function Details({ thread }: { readonly thread: ThreadRow }): ReactNode {
  const { id, quickResume, related, entries, olderEntries, readOnly } = thread;
  const target = { thread: id };
  return (
    <ul className="details">
      {related.map((other) => (
        <Item
          key={other.id}
          icon="link"
          kind={l10n.t('Related thread')}
          text={other.name}
          note={l10n.t('related')}
          onClick={() => run('openThread', { thread: other.id })}
        />
      ))}
      {quickResume.parked.map(({ id: topic, topic: text, date }, index) => (
        <Item
          key={index}
          icon="pinned"
          kind={l10n.t('Parked')}
          text={text}
          menu={menuContext('topic', { ...target, topic }, {})}
          note={date}
          onClick={() => run('openThread', target)}
        >
          {!readOnly && (
            <IconButton
              icon="arrow-up"
              label={l10n.t('Pop Parked Topic')}
              onClick={() => run('popTopic', { ...target, topic })}
            />
          )}
        </Item>
      ))}
      {entries.map(({ id: entry, kind, title, state, session }) => (
        <Item
          key={entry}
          {...lookOf(kind)}
          text={title}
          note={state}
          onClick={() => run('openThreadFile', { ...target, entry })}
        >
          {session && (
            <IconButton
              icon="comment"
              label={l10n.t('Open Conversation')}
              onClick={() => run('openTranscript', { session })}
            />
          )}
        </Item>
      ))}
      <li className="offers">
        <LinkButton onClick={() => run('resumeThread', target)}>{l10n.t('Resume')}</LinkButton>
        {!readOnly && (
          <LinkButton onClick={() => run('startDebate', target)}>{l10n.t('Start debate')}</LinkButton>
        )}
        {!readOnly && <LinkButton onClick={() => run('parkTopic', target)}>{l10n.t('Park…')}</LinkButton>}
        {olderEntries > 0 && (
          <LinkButton onClick={() => run('openThreadFile', target)}>
            {l10n.t('{0} older…', olderEntries)}
          </LinkButton>
        )}
      </li>
    </ul>
  );
}

function Item({ icon, kind, text, note, menu, onClick, children }: ItemProps): ReactNode {
  return (
    <li className="line" data-vscode-context={menu}>
      <button type="button" className="line-main" data-stop title={`${kind}: ${text}`} onClick={onClick}>
        <Icon name={icon} label={kind} />
        <span className="name">{text}</span>
        <span className="aside">
          <span className="note">{note}</span>
        </span>
      </button>
      {children}
    </li>
  );
}
