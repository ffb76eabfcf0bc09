import * as l10n from '@vscode/l10n';
import { type ReactNode, useEffect } from 'react';
import type { WorkspaceCard } from '../../shared/view';
import { run, send } from '../bridge';
import { usePage } from '../store';
import { moveFocusByArrow } from '../ui/arrowKeys';
import { Button } from '../ui/Button';
import { Loading } from '../ui/Loading';
import { LinkButton } from '../ui/plainButtons';
import { Audit } from './Audit';
import { Team } from './Team';
import './teams.css';

export function Teams({ workspaces }: { readonly workspaces: readonly WorkspaceCard[] }): ReactNode {
  const teams = usePage((page) => page.teams);
  useEffect(() => {
    send({ type: 'showTeams', shown: true });
    return () => send({ type: 'showTeams', shown: false });
  }, []);

  if (!teams) {
    return <Loading>{l10n.t('Loading teams…')}</Loading>;
  }
  if (teams.length === 0) return <NoTeams />;
  return (
    <>
      <div className="cards" onKeyDown={moveFocusByArrow}>
        {teams.map((team) => {
          const workspace = workspaces.find(({ id }) => id === team.workspace);
          return workspace && <Team key={team.workspace} team={team} workspace={workspace} />;
        })}
      </div>
      <Audit workspaceIds={teams.map(({ workspace }) => workspace)} />
    </>
  );
}

function NoTeams(): ReactNode {
  return (
    <div className="first-run">
      <p>
        {l10n.t(
          'An orchestrator proposes a team, you review it, and each member works in a git worktree of its own. Different agents can mix.',
        )}
      </p>
      <Button onClick={() => run('createTeam')}>{l10n.t('Create Team')}</Button>
      <LinkButton onClick={() => run('assignRole')}>
        {l10n.t('Give a role to an agent that you have')}
      </LinkButton>
    </div>
  );
}
