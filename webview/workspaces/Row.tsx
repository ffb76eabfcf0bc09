import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { AgentId } from '../../shared/model';
import type { TerminalRow } from '../../shared/view';
import { menuContext, run } from '../bridge';
import { Age } from '../ui/Age';
import { IconButton, LinkButton, MenuButton } from '../ui/Button';
import { Icon } from '../ui/Icon';
import { lookOf } from './statusLook';

const AGENT_ICONS: Readonly<Record<AgentId, string>> = { claude: 'claude', codex: 'openai' };

export function Row({
  row,
  workspace,
}: {
  readonly row: TerminalRow;
  readonly workspace: string;
}): ReactNode {
  const { id, name, cwd, agent, status, hint, detail, remedy, branch, since, place } = row;
  const target = { workspace, terminal: id };
  const { icon, spin, words } = lookOf(row);
  const statusText = hint ? `${words} · ${hint}` : words;
  const launch = (): void => run('activateTerminal', target);
  const conditions = { isOpen: place === 'here', canLaunch: place === 'nowhere' || remedy !== undefined };

  return (
    <li
      className="row"
      data-terminal-id={id}
      data-status={status}
      data-session-id={row.sessionId}
      data-vscode-context={menuContext('terminal', target, conditions)}
    >
      <div className="line">
        <button
          type="button"
          className="line-main"
          data-stop
          title={[name, statusText, cwd, branch].filter(Boolean).join('\n')}
          onClick={() => run('focusTerminal', target)}
        >
          <Icon name={icon} spin={spin} />
          <span className="name">{name}</span>
          <span className="marks">
            {agent && <Icon name={AGENT_ICONS[agent.id]} label={agent.label} />}
            {row.fullAccess && (
              <Icon name="unlock" label={l10n.t('Full access: runs commands without asking')} />
            )}
          </span>
          <span className="status">{statusText}</span>
          <span className="branch">{branch}</span>
          {since !== undefined && <Age since={since} />}
        </button>
        <span className="actions">
          {remedy === 'resume' && (
            <IconButton icon="debug-restart" label={l10n.t('Resume Conversation')} onClick={launch} />
          )}
          <MenuButton label={l10n.t('More Actions')} />
        </span>
      </div>
      {detail && (
        <p className="detail">
          {detail} {remedy === 'retry' && <LinkButton onClick={launch}>{l10n.t('Retry')}</LinkButton>}
        </p>
      )}
    </li>
  );
}
