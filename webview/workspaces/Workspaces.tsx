import './workspaces.css';
import '../rows/lines.css';
import '../rows/row.css';
import '../moving/moving.css';
import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { WorkspaceCard } from '../../shared/view';
import { run } from '../bridge';
import { Arrivals } from '../moving/Arrivals';
import { deselectByEscape } from '../moving/gestures';
import { moveFocusByArrow } from '../ui/arrowKeys';
import { Button } from '../ui/Button';
import { Card } from './Card';
import { ContinueAll } from './ContinueAll';

export function Workspaces({ workspaces }: { readonly workspaces: readonly WorkspaceCard[] }): ReactNode {
  if (workspaces.length === 0) return <FirstRun />;
  return (
    <div
      className="cards"
      onKeyDown={(event) => {
        deselectByEscape(event);
        moveFocusByArrow(event);
      }}
    >
      <ContinueAll />
      {workspaces.map((card) => (
        <Card key={card.id} card={card} />
      ))}
      <Arrivals cards={workspaces} />
    </div>
  );
}

function FirstRun(): ReactNode {
  return (
    <div className="first-run">
      <p>
        {l10n.t(
          'A workspace is a set of terminals that comes back after a reload, a crash or a reboot, each agent with its own conversation.',
        )}
      </p>
      <Button onClick={() => run('createWorkspace')}>{l10n.t('Create Workspace')}</Button>
      <p className="muted">{l10n.t('It belongs to no folder and saves itself.')}</p>
    </div>
  );
}
