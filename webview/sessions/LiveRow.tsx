import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { SessionRow } from '../../shared/sessions';
import { run } from '../bridge';
import { usePreviewTrigger } from '../preview/trigger';
import { AgentIcon } from '../rows/AgentIcon';
import { useAgentMenu } from '../rows/agentMenu';
import { RowMarks } from '../rows/RowMarks';
import { useLook } from '../rows/statusLook';
import { Age } from '../ui/Age';
import { Icon } from '../ui/Icon';
import { IconButton, MenuButton } from '../ui/plainButtons';
import { Facts } from './Facts';

export function LiveRow({ row }: { readonly row: SessionRow }): ReactNode {
  const { id, title, agent, cwd, status, menu, subagents } = row;
  const { icon, spin, words } = useLook(row, id);
  const context = useAgentMenu(menu);
  const target = { session: id };
  const go = (): void => run('goToSession', target);
  const inferred = row.inferred ? l10n.t('Inferred: its file changed in the last five minutes') : undefined;
  const preview = usePreviewTrigger(id, [title, agent.label, cwd, row.branch, row.model, inferred]);
  const activity = status === 'error' ? row.detail : (row.doing ?? row.detail);

  return (
    <li>
      <div
        className="session entry"
        data-session-id={id}
        data-status={status}
        data-vscode-context={context}
        {...preview}
      >
        <div className="line">
          <button type="button" className="line-main" data-stop onClick={go}>
            <Icon name={row.inferred ? 'pulse' : icon} spin={spin} />
            <span className="name">{title}</span>
            <span className="status">{row.inferred ? l10n.t('active (inferred)') : words}</span>
            <AgentIcon agent={agent} />
            <span className="since">
              <Age since={row.since} />
            </span>
          </button>
          <span className="actions">
            {menu.conditions.canReply && (
              <IconButton icon="reply" label={l10n.t('Reply')} onClick={() => run('reply', target)} />
            )}
            <MenuButton label={l10n.t('More Actions')} />
            <IconButton
              icon="close"
              label={row.closing === 'close' ? l10n.t('Close') : l10n.t('Dismiss')}
              onClick={() => run('closeSession', target)}
            />
          </span>
        </div>
        <div className="below" onClick={go}>
          {activity && <p className="doing">{activity}</p>}
          <Facts row={row} more={[row.where, row.model, contextInWords(row)]} />
        </div>
        <RowMarks sessionId={id} />
      </div>
      {subagents.length > 0 && (
        <ul className="subagents" aria-label={l10n.t('Subagents')}>
          {subagents.map((subagent) => (
            <LiveRow key={subagent.id} row={subagent} />
          ))}
        </ul>
      )}
    </li>
  );
}

const compact = new Intl.NumberFormat(undefined, { notation: 'compact' });

function contextInWords({ context }: SessionRow): string | undefined {
  if (!context) return undefined;
  return context.window
    ? l10n.t('{0}% context', Math.round((100 * context.used) / context.window))
    : l10n.t('{0} context', compact.format(context.used));
}
