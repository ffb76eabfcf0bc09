import './detail.css';
import * as l10n from '@vscode/l10n';
import { type ReactNode, useCallback, useEffect } from 'react';
import type { AgentDetail, DetailState } from '../../shared/detail';
import type { TranscriptIntent } from '../../shared/transcript';
import { send } from '../bridge';
import type { ViewerPlace } from '../changes/place';
import { useLook } from '../rows/statusLook';
import { remember, usePage } from '../store';
import { Viewer } from '../transcript/Viewer';
import { Icon } from '../ui/Icon';
import { Loading } from '../ui/Loading';
import { LinkButton } from '../ui/plainButtons';
import { showUsage, useShowsUsage } from '../usage/showing';
import { Usage, UsageAlone } from '../usage/Usage';
import { Answering } from './Answering';
import { isSame } from './selecting';

/** The selected agent: its conversation, changes and usage, what it asks, and a box to reply in. */
export function Detail(): ReactNode {
  const isSelected = useSelection();
  // Until the host has answered, it is the agent before, and what is typed would go to that one.
  const detail = usePage(({ detail, selected }) =>
    detail && isSame(selected, detail.menu.target) ? detail : undefined,
  );
  const transcript = usePage((page) => page.transcript);
  const showsUsage = useShowsUsage();
  return (
    <section className="agent-detail" aria-label={l10n.t('Selected agent')}>
      {showsUsage && !(isSelected && transcript?.header) ? (
        <UsageAlone />
      ) : isSelected ? (
        <Conversation transcript={transcript} detail={detail} />
      ) : (
        <p className="placeholder">
          {l10n.t('Select an agent to read its conversation and reply.')}
          <LinkButton onClick={() => showUsage(true)}>{l10n.t('Show Usage')}</LinkButton>
        </p>
      )}
      {isSelected && detail && <Answering detail={detail} />}
    </section>
  );
}

/** Tells the host what is selected. With nothing, or a terminal that has gone, the agent that most needs it. */
function useSelection(): boolean {
  const { terminal, session } = usePage((page) => page.selected);
  const isSelected = usePage(({ workspaces = [] }) =>
    terminal === undefined
      ? session !== undefined
      : workspaces.some(({ terminals }) => terminals.some(({ id }) => id === terminal)),
  );
  const first = usePage(({ needs, sessions }) =>
    isSelected ? undefined : (needs?.[0] ?? sessions?.[0])?.menu.target,
  );
  useEffect(() => {
    if (first) remember({ selected: first });
  }, [first]);
  const isCovered = usePage(
    ({ viewerPlace }) => viewerPlace.changesSince !== undefined || viewerPlace.showsUsage === true,
  );
  useEffect(() => {
    send({ type: 'select', terminal, session, isCovered });
  }, [terminal, session, isCovered]);
  useEffect(() => () => send({ type: 'select' }), []);
  return isSelected;
}

interface ConversationProps {
  readonly transcript: DetailState['transcript'] | undefined;
  readonly detail: AgentDetail | undefined;
}

function keep(change: ViewerPlace): void {
  remember({ viewerPlace: { ...usePage.getState().viewerPlace, ...change } });
}

function Conversation({ transcript, detail }: ConversationProps): ReactNode {
  const session = transcript?.header?.id;
  const sendOn = useCallback(
    (intent: TranscriptIntent): void => {
      if (session !== undefined) send({ type: 'transcript', session, intent });
    },
    [session],
  );
  const place = usePage((page) => page.viewerPlace);
  const status = detail && <Status detail={detail} />;
  if (transcript?.header)
    return (
      <Viewer
        state={transcript}
        send={sendOn}
        status={status}
        usage={<Usage session={session} />}
        place={place}
        keep={keep}
      />
    );
  return (
    <div className="viewer">
      <header>
        <h1>{detail?.title}</h1>
        <div className="whereabouts">{status}</div>
      </header>
      {transcript ? (
        <p className="placeholder">{transcript.problem ?? l10n.t('Nothing has been said yet.')}</p>
      ) : (
        <Loading>{l10n.t('Reading the conversation…')}</Loading>
      )}
    </div>
  );
}

function Status({ detail }: { readonly detail: AgentDetail }): ReactNode {
  const { icon, spin, words } = useLook(detail, detail.menu.target.session);
  return (
    <span
      className="detail-status"
      data-status={detail.status}
      data-stale={detail.staleSince === undefined ? undefined : true}
    >
      <Icon name={icon} spin={spin} /> <span className="status">{words}</span>
    </span>
  );
}
