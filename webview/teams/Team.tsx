import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { TeamCard } from '../../shared/teams';
import type { WorkspaceCard } from '../../shared/view';
import { menuContext, run, send } from '../bridge';
import { Notices } from '../notices/Notices';
import { sameFactsIn } from '../rows/sameFacts';
import { Button } from '../ui/Button';
import { IconButton, LinkButton, MenuButton } from '../ui/plainButtons';
import { Icon } from '../ui/Icon';
import { Dispatches } from './Dispatches';
import { hasWorkToLand, Member } from './Member';

interface Props {
  readonly team: TeamCard;
  readonly workspace: WorkspaceCard;
}

export function Team({ team, workspace }: Props): ReactNode {
  const { members, spareRoles, proposed, dispatches, problems } = team;
  const { id, name, readOnly, terminals } = workspace;
  const target = { workspace: id };
  const same = sameFactsIn(terminals.filter((row) => members.some(({ terminal }) => terminal === row.id)));
  const hasWorkers = members.some(({ role }) => role.kind === 'worker');
  const landing = members.filter(({ work }) => hasWorkToLand(work)).map(({ terminal }) => terminal);
  return (
    <section
      className="card team"
      aria-label={name}
      data-vscode-context={menuContext('team', target, { readOnly })}
    >
      <header className="line">
        <span className="line-main">
          <Icon name="organization" />
          <span className="name" title={name}>
            {name}
          </span>
        </span>
        {landing.length > 1 && (
          <IconButton
            icon="git-merge"
            label={l10n.t('Commit and Merge All…')}
            onClick={() => run('mergeChanges', { ...target, terminals: landing })}
          />
        )}
        <IconButton
          icon="refresh"
          label={l10n.t('Refresh Changes')}
          onClick={() => send({ type: 'showTeams', shown: true })}
        />
        <MenuButton label={l10n.t('More Actions')} />
      </header>
      <Notices notices={problems.map((message) => ({ message }))} />
      <ul aria-label={l10n.t('Members')}>
        {members.map((member) => {
          const row = terminals.find((terminal) => terminal.id === member.terminal);
          return row && <Member key={row.id} member={member} row={row} same={same} workspace={workspace} />;
        })}
      </ul>
      {proposed !== undefined && (
        <p className="call">
          <span>
            {proposed === 1 ? l10n.t('1 member is proposed.') : l10n.t('{0} members are proposed.', proposed)}
          </span>
          <Button onClick={() => run('reviewTeam', target)}>{l10n.t('Review')}</Button>
        </p>
      )}
      {proposed === undefined && !hasWorkers && !readOnly && (
        <p className="call">
          <span className="muted">{l10n.t('No workers yet.')}</span>
          <Button onClick={() => run('createTeam', target)}>{l10n.t('Create Team')}</Button>
        </p>
      )}
      {spareRoles.length > 0 && (
        <p className="spare">
          {l10n.t('Unassigned roles:')}
          {spareRoles.map((role) => (
            <LinkButton key={role.id} onClick={() => run('manageRoles', { ...target, role: role.id })}>
              {role.name}
            </LinkButton>
          ))}
        </p>
      )}
      <Dispatches dispatches={dispatches} workspace={id} />
    </section>
  );
}
