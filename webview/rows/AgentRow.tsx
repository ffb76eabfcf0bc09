import * as l10n from '@vscode/l10n';
import type { HTMLAttributes, MouseEvent, ReactNode } from 'react';
import type { OnHost } from '../../shared/hosts';
import type { AgentStatus } from '../../shared/status';
import type { AgentMenu, Occupation } from '../../shared/view';
import { run } from '../bridge';
import { useHasDetail, useOpening } from '../detail/selecting';
import { usePreviewTrigger } from '../preview/trigger';
import { Age } from '../ui/Age';
import { Icon } from '../ui/Icon';
import { IconButton, LinkButton, MenuButton } from '../ui/plainButtons';
import { AgentIcon } from './AgentIcon';
import { useAgentMenu } from './agentMenu';
import { useCountedInSight } from './inSight';
import { Place } from './Place';
import { RowMarks, useMarks } from './RowMarks';
import type { RowFacts } from './sameFacts';
import { useHasReset, useLook } from './statusLook';
import { TallyButton } from './TallyButton';

interface Row extends AgentStatus, OnHost, Occupation, RowFacts {
  readonly title: string;
  readonly name?: string;
  readonly startCommand?: string;
  readonly fullAccess?: boolean;
  readonly inferred?: boolean;
  readonly since?: number;
  readonly menu: AgentMenu;
}

type Attributes = HTMLAttributes<HTMLElement>;

interface Props {
  readonly row: Row;
  /** What its list says once, or not at all. */
  readonly same: RowFacts;
  /** A few words after its status. */
  readonly notes: readonly (string | undefined)[];
  /** For the card that a hover shows. */
  readonly caption: readonly (string | undefined)[];
  readonly open: () => void;
  /** Returns true for a click that is to open nothing. */
  readonly takeClick?: (event: MouseEvent) => boolean;
  readonly attributes?: {
    readonly row?: Attributes;
    readonly lines?: Attributes;
    readonly button?: Attributes;
  };
  /** Shown on hover and on focus, before its menu. */
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

/** An agent or a terminal, in every list: who it is and where, and under that what it does. */
export function AgentRow({
  row,
  same,
  notes,
  caption,
  open,
  takeClick,
  attributes = {},
  actions,
  children,
}: Props): ReactNode {
  const { title, name, agent, project, branch, status, startCommand, fullAccess, host, staleSince, menu } =
    row;
  const since = staleSince ?? row.since;
  const { session } = menu.target;
  const look = useLook(row, session);
  const { icon, spin, words } =
    row.inferred && staleSince === undefined
      ? { icon: 'pulse', spin: false, words: l10n.t('active (inferred)') }
      : look;
  const { isCurrent, onClick, keys } = useOpening(agent && menu.target, open);
  const previewed = useHasDetail() ? undefined : session;
  const preview = usePreviewTrigger(previewed, caption);
  const counted = useCountedInSight(session);
  const click = (event: MouseEvent): void => {
    if (!takeClick?.(event)) onClick(event);
  };
  const note = notes.filter(Boolean).join(' · ');
  // Its icon says all that there is to say.
  const isQuiet =
    !row.remedy && !row.asleep && !row.hint && (status === 'closed' || (status === 'open' && !agent));
  const aside = startCommand ?? (isQuiet ? note : '');

  return (
    <li
      className="row"
      data-status={status}
      data-session-id={session}
      data-host={host}
      data-stale={staleSince === undefined ? undefined : true}
      data-current={isCurrent || undefined}
      data-vscode-context={useAgentMenu(menu)}
      {...preview}
      {...attributes.row}
    >
      <div ref={counted} className="lines" {...attributes.lines}>
        <div className="line">
          <button
            type="button"
            className="line-main"
            data-stop
            title={previewed === undefined ? caption.filter(Boolean).join('\n') : undefined}
            aria-current={isCurrent || undefined}
            aria-description={words}
            onClick={click}
            {...keys}
            {...attributes.button}
          >
            <Icon name={icon} spin={spin} />
            <span className="name" data-name={name}>
              {title}
            </span>
            {aside && <span className="note">{aside}</span>}
            <Place
              title={title}
              host={host}
              project={same.project ? undefined : project}
              branch={same.branch ? undefined : branch}
            />
            {fullAccess && <Icon name="unlock" label={l10n.t('Full access: runs commands without asking')} />}
            {!same.agent && <AgentIcon agent={agent} />}
            <span className="since">{since !== undefined && <Age since={since} />}</span>
          </button>
          <span className="actions">
            {actions}
            {menu.conditions.unseen && <UnseenActions target={menu.target} />}
            <MenuButton label={l10n.t('More Actions')} />
          </span>
        </div>
        <div className="second" onClick={(event) => event.target === event.currentTarget && click(event)}>
          <SecondLine row={row} words={words} note={isQuiet ? '' : note} isHidden={isQuiet} onClick={click} />
          <TallyButton session={session} />
        </div>
      </div>
      <Explanation row={row} />
      <RowMarks sessionId={session} />
      {children}
    </li>
  );
}

function UnseenActions({ target }: Pick<AgentMenu, 'target'>): ReactNode {
  return (
    <>
      <IconButton icon="terminal" label={l10n.t('Attach')} onClick={() => run('attachAgent', target)} />
      <IconButton icon="debug-stop" label={l10n.t('Stop')} onClick={() => run('stopAgent', target)} />
    </>
  );
}

interface SecondLineProps {
  readonly row: Row;
  readonly words: string;
  readonly note: string;
  readonly isHidden: boolean;
  readonly onClick: (event: MouseEvent) => void;
}

function SecondLine({ row, words, note, isHidden, onClick }: SecondLineProps): ReactNode {
  const { status, uncertain, doing, said, detail, remedy, menu } = row;
  const { unread, canContinue } = useMarks(menu.target.session);
  const hasReset = useHasReset(row.resetsAt);
  const text = status === 'waiting' && (uncertain || !doing) ? detail : (doing ?? said);
  const clickBesideLinks = (event: MouseEvent): void => {
    if (!(event.target instanceof HTMLButtonElement)) onClick(event);
  };
  return (
    <p className={isHidden ? 'offscreen' : 'below'} data-unread={unread} onClick={clickBesideLinks}>
      <span className="status">{words}</span>
      {canContinue && (
        <span>
          <LinkButton onClick={() => run('continueAgent', menu.target)}>{l10n.t('Continue')}</LinkButton>
        </span>
      )}
      {hasReset && menu.conditions.canContinueAtReset && (
        <span>
          <LinkButton onClick={() => run('continueAtReset', menu.target)}>{l10n.t('Continue')}</LinkButton>
        </span>
      )}
      {remedy === 'run' && (
        <span>
          <LinkButton onClick={() => run('activateTerminal', menu.target)}>{l10n.t('Run')}</LinkButton>
        </span>
      )}
      {note && <span className="note">{note}</span>}
      {text && <span className="doing">{text}</span>}
    </p>
  );
}

/** What the user has to know or do. The reason for an error is there to be copied, so a click opens nothing. */
function Explanation({ row: { status, detail, remedy, menu } }: { readonly row: Row }): ReactNode {
  if (!detail || status === 'limited' || status === 'waiting') return null;
  const launch = (): void => run('activateTerminal', menu.target);
  return (
    <p className="detail">
      {detail} {remedy === 'retry' && <LinkButton onClick={launch}>{l10n.t('Retry')}</LinkButton>}
      {remedy === 'start' && <LinkButton onClick={launch}>{l10n.t('Start')}</LinkButton>}
    </p>
  );
}
