import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { TerminalRow } from '../../shared/view';
import { Age } from '../ui/Age';
import { Icon } from '../ui/Icon';
import { AgentIcon } from './AgentIcon';
import { useLook } from './statusLook';

export function TerminalSummary({ row }: { readonly row: TerminalRow }): ReactNode {
  const { name, title, agent, status, hint, role, startCommand, fullAccess, branch, since } = row;
  const { icon, spin, words } = useLook(row, row.sessionId);
  const remark = hint ?? startCommand ?? (role === title ? undefined : role);
  const note = [row.sharesTitle && name !== title && name, remark].filter(Boolean).join(' · ');
  const commandSaysItAll = status === 'open' && !hint && Boolean(startCommand);
  return (
    <>
      <Icon name={icon} spin={spin} />
      <span className="name" data-name={name}>
        {title}
      </span>
      <span className={commandSaysItAll ? 'offscreen' : 'status'}>{words}</span>
      <span className="aside">
        {note && <span className="note">{commandSaysItAll ? note : ` · ${note}`}</span>}
        <span className="branch">{branch}</span>
      </span>
      {fullAccess && <Icon name="unlock" label={l10n.t('Full access: runs commands without asking')} />}
      <AgentIcon agent={agent} />
      <span className="since">{since !== undefined && <Age since={since} />}</span>
    </>
  );
}
