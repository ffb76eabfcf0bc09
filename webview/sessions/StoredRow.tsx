import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import { MAX_SEARCH_LENGTH } from '../../shared/inputLimits';
import type { ListedRow, SearchHit, Snippet } from '../../shared/sessions';
import { run } from '../bridge';
import { useHasDetail, useOpening } from '../detail/selecting';
import { HandoverMarks } from '../handover/HandoverMarks';
import { usePreviewTrigger } from '../preview/trigger';
import { useAgentMenu, useStoredMenu } from '../rows/agentMenu';
import { useCountedInSight } from '../rows/inSight';
import { Place } from '../rows/Place';
import { TallyButton } from '../rows/TallyButton';
import { usePage } from '../store';
import { Age } from '../ui/Age';
import { Icon } from '../ui/Icon';
import { IconButton, MenuButton } from '../ui/plainButtons';
import { fromFolder } from './fromFolder';

interface Props {
  readonly row: ListedRow;
  /** Its transcript opens at this. */
  readonly hit?: SearchHit;
  /** A heading has named its repository. */
  readonly underRepository?: boolean;
}

export function StoredRow({ row, hit, underRepository = false }: Props): ReactNode {
  const { id, title, agent, cwd, branch, account, resumable, updatedAt, kept, hidden, daysLeft } = row;
  const menu = useStoredMenu(row);
  const context = useAgentMenu(menu, row);
  const { live } = menu.conditions;
  const expiry = daysLeft === undefined ? undefined : expiryInWords(daysLeft);
  const preview = usePreviewTrigger(useHasDetail() ? undefined : id, [
    title,
    agent.label,
    cwd,
    branch,
    expiry,
  ]);
  const target = { session: id };
  const go = (): void => run('goToSession', target);
  const read = (): void =>
    run('openTranscript', {
      ...target,
      position: hit?.position,
      find: hit?.snippet.match.slice(0, MAX_SEARCH_LENGTH),
    });
  const { isCurrent, onClick: click, keys } = useOpening(hit ? undefined : menu.target, read);
  const notes = [account, kept && l10n.t('kept copy'), hit && hidden && l10n.t('hidden')]
    .filter(Boolean)
    .join(' · ');
  const pinned = usePage((page) => page.pinned?.includes(id));
  const counted = useCountedInSight(id);
  const inTitle = hit !== undefined && showsInTitle(hit);

  return (
    <div
      ref={counted}
      className={hit ? 'hit entry' : 'past entry'}
      data-session-id={id}
      data-status={live ? 'open' : 'closed'}
      data-current={isCurrent || undefined}
      data-vscode-context={context}
      {...preview}
    >
      <div className="line">
        <button
          type="button"
          className="line-main"
          data-stop
          aria-current={isCurrent || undefined}
          onClick={click}
          {...keys}
        >
          <Icon name={agent.icon} label={agent.label} />
          <span className="name">{inTitle ? <Marked snippet={hit.snippet} /> : title}</span>
          <Place title={title} host={row.host} {...placeOf(row, inTitle, underRepository)} />
          <span className="since">
            {daysLeft === undefined ? (
              <Age since={updatedAt} />
            ) : (
              <span className="expiry">
                <Icon name="warning" label={expiry} /> {l10n.t('{0}d left', daysLeft)}
              </span>
            )}
          </span>
        </button>
        <span className="actions">
          {hidden ? (
            <IconButton icon="eye" label={l10n.t('Unhide')} onClick={() => run('unhideSession', target)} />
          ) : (
            row.host === undefined && (
              <IconButton
                icon={pinned ? 'pinned' : 'pin'}
                label={pinned ? l10n.t('Unpin') : l10n.t('Pin')}
                onClick={() => run(pinned ? 'unpinSession' : 'pinSession', target)}
              />
            )
          )}
          {live && <IconButton icon="arrow-right" label={l10n.t('Go to Session')} onClick={go} />}
          {!live && resumable && (
            <IconButton icon="debug-restart" label={l10n.t('Resume Conversation')} onClick={go} />
          )}
          <MenuButton label={l10n.t('More Actions')} />
        </span>
      </div>
      <div className="second">
        <div className="below" onClick={click}>
          {hit && !inTitle && <Found hit={hit} />}
          {notes && <p className="muted">{notes}</p>}
        </div>
        <TallyButton session={id} />
      </div>
      <HandoverMarks sessionId={id} />
    </div>
  );
}

/** As many characters as a narrow sidebar shows of a title. */
const TITLE_IN_SIGHT = 26;

/** A match near the start of a title is marked where it stands. */
function showsInTitle({ kind, session, snippet: { before, match, after } }: SearchHit): boolean {
  return (
    kind === 'title' && before + match + after === session.title && (before + match).length <= TITLE_IN_SIGHT
  );
}

function placeOf(
  { project, repository = '', branch }: ListedRow,
  givesWay: boolean,
  underRepository: boolean,
): Record<'project' | 'branch', string | undefined> {
  if (givesWay) return { project: undefined, branch: undefined };
  const part = project === repository ? undefined : project?.slice(repository.length + 1);
  return { project: underRepository ? part : project, branch };
}

function expiryInWords(daysLeft: number): string {
  return daysLeft <= 1 ? l10n.t('expires within a day') : l10n.t('expires in {0} days', daysLeft);
}

function Marked({ snippet: { before, match, after } }: { readonly snippet: Snippet }): ReactNode {
  return (
    <>
      {before}
      {match && <mark>{match}</mark>}
      {after}
    </>
  );
}

function Found({ hit }: { readonly hit: SearchHit }): ReactNode {
  return (
    <p className="snippet" data-kind={hit.kind}>
      <b>{sourceOf(hit)}</b>{' '}
      <span>
        <Marked snippet={hit.kind === 'file' ? fromFolder(hit.snippet, hit.session.cwd) : hit.snippet} />
      </span>
    </p>
  );
}

function sourceOf({ kind, role, session }: SearchHit): string {
  switch (kind) {
    case 'title':
      return l10n.t('Title');
    case 'branch':
      return l10n.t('Branch');
    case 'file':
      return l10n.t('Edited');
    case 'command':
      return l10n.t('Ran');
    case 'message':
      return role === 'user' ? l10n.t('You') : session.agent.label;
  }
}
