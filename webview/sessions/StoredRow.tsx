import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import { MAX_SEARCH_LENGTH } from '../../shared/inputLimits';
import type { ListedRow, SearchHit, Snippet } from '../../shared/sessions';
import { run } from '../bridge';
import { useHasDetail, useOpening } from '../detail/selecting';
import { usePreviewTrigger } from '../preview/trigger';
import { useAgentMenu, useStoredMenu } from '../rows/agentMenu';
import { Place } from '../rows/Place';
import { usePage } from '../store';
import { Age } from '../ui/Age';
import { Icon } from '../ui/Icon';
import { IconButton, MenuButton } from '../ui/plainButtons';

interface Props {
  readonly row: ListedRow;
  /** Its transcript opens at this. */
  readonly hit?: SearchHit;
}

export function StoredRow({ row, hit }: Props): ReactNode {
  const { id, title, agent, cwd, project, branch, account, resumable, updatedAt, kept, hidden, daysLeft } =
    row;
  const menu = useStoredMenu(row);
  const context = useAgentMenu(menu, row);
  const { live } = menu.conditions;
  const preview = usePreviewTrigger(useHasDetail() ? undefined : id, [title, agent.label, cwd, branch]);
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
  // A title that the snippet has whole is marked where it stands.
  const inTitle =
    hit?.kind === 'title' && hit.snippet.before + hit.snippet.match + hit.snippet.after === title;

  return (
    <div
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
          <Place title={title} project={project} branch={branch} />
          <span className="since">
            <Age since={updatedAt} />
          </span>
        </button>
        <span className="actions">
          {hidden ? (
            <IconButton icon="eye" label={l10n.t('Unhide')} onClick={() => run('unhideSession', target)} />
          ) : (
            <IconButton
              icon={pinned ? 'pinned' : 'pin'}
              label={pinned ? l10n.t('Unpin') : l10n.t('Pin')}
              onClick={() => run(pinned ? 'unpinSession' : 'pinSession', target)}
            />
          )}
          {live && <IconButton icon="arrow-right" label={l10n.t('Go to Session')} onClick={go} />}
          {!live && resumable && (
            <IconButton icon="debug-restart" label={l10n.t('Resume Conversation')} onClick={go} />
          )}
          <MenuButton label={l10n.t('More Actions')} />
        </span>
      </div>
      <div className="below" onClick={click}>
        {hit && !inTitle && <Found hit={hit} />}
        {(notes || daysLeft !== undefined) && (
          <p className="muted">
            {notes && <span>{notes}</span>}
            {daysLeft !== undefined && (
              <span className="expiry">
                <Icon name="warning" /> {expiryInWords(daysLeft)}
              </span>
            )}
          </p>
        )}
      </div>
    </div>
  );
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
        <Marked snippet={hit.snippet} />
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
