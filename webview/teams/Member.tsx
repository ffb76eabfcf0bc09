import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Target } from '../../shared/protocol';
import type { MemberRow, Work } from '../../shared/teams';
import type { TerminalRow, WorkspaceCard } from '../../shared/view';
import { run } from '../bridge';
import { AgentRow } from '../rows/AgentRow';
import type { RowFacts } from '../rows/sameFacts';
import { Icon } from '../ui/Icon';
import { IconButton, LinkButton } from '../ui/plainButtons';
import { captionOf } from '../workspaces/Row';

interface Props {
  readonly member: MemberRow;
  readonly row: TerminalRow;
  readonly same: RowFacts;
  readonly workspace: WorkspaceCard;
}

export function Member({ member, row, same, workspace: { id: workspace } }: Props): ReactNode {
  const { role, needsRestart, problem, work } = member;
  const target = { workspace, terminal: row.id };
  const note = role.kind === 'orchestrator' ? l10n.t('orchestrator') : row.role;
  return (
    <AgentRow
      row={row}
      same={same}
      notes={[row.hint, note === row.title ? undefined : note]}
      caption={captionOf(row)}
      open={() => run('focusTerminal', target)}
      actions={
        <IconButton
          icon="edit"
          label={l10n.t('Edit Role')}
          onClick={() => run('editRole', { workspace, role: role.id })}
        />
      }
    >
      {work && <WorkFacts work={work} target={target} />}
      {problem && <Warning>{problem}</Warning>}
      {needsRestart && (
        <Warning>
          {l10n.t('Its role has changed.')}{' '}
          <LinkButton onClick={() => run('restartAgent', target)}>{l10n.t('Restart')}</LinkButton>
        </Warning>
      )}
    </AgentRow>
  );
}

export function hasWorkToLand(work: Work | undefined): boolean {
  return work !== undefined && work.ahead + work.files > 0;
}

function WorkFacts({ work, target }: { readonly work: Work; readonly target: Target }): ReactNode {
  const { base, ahead, behind, files, overlaps } = work;
  const distance = l10n.t('{0} ahead of {1}, {2} behind', ahead, base, behind);
  return (
    <>
      <p className="fact work">
        {files === 0 ? (
          <span>{l10n.t('No changes')}</span>
        ) : (
          <LinkButton onClick={() => run('showChanges', target)}>
            {files === 1 ? l10n.t('1 file changed') : l10n.t('{0} files changed', files)}
          </LinkButton>
        )}
        <span role="img" aria-label={distance} title={distance}>
          {`↑${ahead} ↓${behind}`}
        </span>
        {hasWorkToLand(work) && (
          <LinkButton onClick={() => run('mergeChanges', target)}>{l10n.t('Merge…')}</LinkButton>
        )}
      </p>
      {overlaps.map((overlap) => (
        <Warning key={overlap.member}>
          {l10n.t('{0} also changes {1}', overlap.member, overlap.files)}
        </Warning>
      ))}
    </>
  );
}

function Warning({ children }: { readonly children: ReactNode }): ReactNode {
  return (
    <p className="fact warning">
      <Icon name="warning" />
      <span>{children}</span>
    </p>
  );
}
