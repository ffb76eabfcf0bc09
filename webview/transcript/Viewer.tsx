import './viewer.css';
import * as l10n from '@vscode/l10n';
import { type ReactNode, useEffect, useRef } from 'react';
import type { TranscriptHeader, TranscriptPageState } from '../../shared/transcript';
import type { KeptPlace } from '../changes/place';
import { IconButton, LinkButton } from '../ui/plainButtons';
import { Icon } from '../ui/Icon';
import { Loading } from '../ui/Loading';
import { Conversation } from './Conversation';
import { FindBar } from './FindBar';
import { type Send, SendContext, useSend } from './send';
import { useFind } from './useFind';
import { ViewerTabs } from './ViewerTabs';

interface Props extends KeptPlace {
  readonly state: TranscriptPageState;
  readonly send: Send;
  /** Stands in place of the "live" mark. */
  readonly status?: ReactNode;
  /** A further tab. */
  readonly usage?: ReactNode;
}

const IN_FRONT = { changesSince: undefined, showsUsage: false };

/** It fills the column that it is put in. Folds, Find and the reading place start anew with each conversation. */
export function Viewer(props: Props): ReactNode {
  return <OneConversation key={props.state.header.id} {...props} />;
}

function OneConversation({
  state: { header, window, find: found, problem, changes },
  send,
  status,
  usage,
  place,
  keep,
}: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const find = useFind(found, scroller, send, () => keep(IN_FRONT));
  const words = find.isOpen ? found?.text : undefined;
  const { serial = 0, position } = window?.jump ?? {};
  // Find, and a hit of a search, are about the conversation.
  const isCalledBack = position !== undefined && serial !== (place.changesSince ?? serial);
  useEffect(() => {
    if (isCalledBack) keep(IN_FRONT);
  }, [isCalledBack, keep]);
  return (
    <SendContext value={send}>
      <div className="viewer">
        <Header header={header} status={status} onFind={find.open} />
        <ViewerTabs
          session={header.id}
          changes={changes}
          usage={usage}
          jumpSerial={serial}
          place={place}
          keep={keep}
        >
          {find.isOpen && <FindBar find={find} found={found} />}
          {problem && (
            <p className="problem" role="alert">
              <Icon name="warning" /> {problem}{' '}
              <LinkButton onClick={() => send({ type: 'retry' })}>{l10n.t('Retry')}</LinkButton>
            </p>
          )}
          {window && (
            <Conversation window={window} agentLabel={header.agentLabel} words={words} scroller={scroller} />
          )}
          {!window && !problem && <Loading>{l10n.t('Reading the conversation…')}</Loading>}
        </ViewerTabs>
      </div>
    </SendContext>
  );
}

interface HeaderProps extends Pick<Props, 'status'> {
  readonly header: TranscriptHeader;
  readonly onFind: () => void;
}

function Header({ header, status, onFind }: HeaderProps): ReactNode {
  const { title, agentLabel, host, cwd, project, branch, model, live, resumable, links } = header;
  const send = useSend();
  const button = (
    icon: string,
    label: string,
    command: 'goToSession' | 'exportTranscript' | 'openSessionFile',
  ): ReactNode => <IconButton icon={icon} label={label} onClick={() => send({ type: 'command', command })} />;
  return (
    <header>
      <h1 title={title}>{title}</h1>
      {live && button('arrow-right', l10n.t('Go to Session'), 'goToSession')}
      {!live && resumable && button('debug-restart', l10n.t('Resume Conversation'), 'goToSession')}
      <IconButton icon="search" label={l10n.t('Find in the conversation')} onClick={onFind} />
      {host === undefined && button('export', l10n.t('Export as Markdown'), 'exportTranscript')}
      {host === undefined && button('go-to-file', l10n.t('Open Raw File'), 'openSessionFile')}
      <div className="whereabouts">
        {status ??
          (live && (
            <span className="is-live">
              <Icon name="circle-filled" /> {l10n.t('live')}
            </span>
          ))}
        <p className="muted">
          {[agentLabel, host].filter(Boolean).join(' · ')}
          {project && (
            <>
              {' '}
              · <span title={cwd}>{project}</span>
            </>
          )}
          {[branch, model].map((fact) => (fact ? ` · ${fact}` : '')).join('')}
          {links?.map(({ way, text }) => (
            <span key={way}>
              {' · '}
              <LinkButton onClick={() => send({ type: 'openLinked', way })}>{text}</LinkButton>
            </span>
          ))}
        </p>
      </div>
    </header>
  );
}
