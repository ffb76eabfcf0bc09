import type { ReactNode } from 'react';
import type { SourceId, SourceLabel } from '../../shared/sessions';
import { Icon } from '../ui/Icon';

export const AGENT_ICONS: Readonly<Record<SourceId, string>> = {
  claude: 'claude',
  codex: 'openai',
  bob: 'robot',
};

export function AgentIcon({ agent }: { readonly agent: SourceLabel | undefined }): ReactNode {
  return <span className="agent">{agent && <Icon name={AGENT_ICONS[agent.id]} label={agent.label} />}</span>;
}
