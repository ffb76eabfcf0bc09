import * as l10n from '@vscode/l10n';
import { memo, type ReactNode } from 'react';
import type { SessionRow } from '../../shared/sessions';
import { run } from '../bridge';
import { AgentRow } from '../rows/AgentRow';
import type { RowFacts } from '../rows/sameFacts';
import { IconButton } from '../ui/plainButtons';

interface Props {
  readonly row: SessionRow;
  readonly same: RowFacts;
}

/** The list comes whole for one change, and with hosts it can have hundreds of rows. */
export const LiveRow = memo(RowAndSubagents, (a, b) => JSON.stringify(a) === JSON.stringify(b));

function RowAndSubagents({ row, same }: Props): ReactNode {
  const { id, title, agent, project, cwd, branch, where, account, model, menu, subagents } = row;
  const target = { session: id };
  const inferred = row.inferred ? l10n.t('Inferred: its file changed in the last five minutes') : undefined;
  return (
    <>
      <AgentRow
        row={row}
        same={same}
        notes={[where, account]}
        caption={[title, agent.label, row.host, cwd, branch, model, contextInWords(row), inferred]}
        open={() => run('goToSession', target)}
        attributes={{ row: { className: 'row session' } }}
        actions={
          <>
            {menu.conditions.canReply && (
              <IconButton icon="reply" label={l10n.t('Reply')} onClick={() => run('reply', target)} />
            )}
            {!menu.conditions.unseen && !menu.conditions.onHost && (
              <IconButton
                icon="close"
                label={row.closing === 'close' ? l10n.t('Close') : l10n.t('Dismiss')}
                onClick={() => run('closeSession', target)}
              />
            )}
          </>
        }
      />
      {subagents.length > 0 && (
        <li>
          <ul className="subagents" aria-label={l10n.t('Subagents')}>
            {subagents.map((subagent) => (
              <LiveRow
                key={subagent.id}
                row={{ ...subagent, host: undefined }}
                same={{ agent, project, branch: subagent.branch === branch ? branch : undefined }}
              />
            ))}
          </ul>
        </li>
      )}
    </>
  );
}

const compact = new Intl.NumberFormat(undefined, { notation: 'compact' });

function contextInWords({ context }: SessionRow): string | undefined {
  if (!context) return undefined;
  return context.window
    ? l10n.t('{0}% context', Math.round((100 * context.used) / context.window))
    : l10n.t('{0} context', compact.format(context.used));
}
