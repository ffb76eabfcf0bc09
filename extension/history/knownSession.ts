import * as l10n from '@vscode/l10n';
import { type AgentId, Id } from '../../shared/model';
import { findTerminalAgent, type Home, type Summary } from '../agents';
import { folderName } from '../agents/defaultNames';
import type { StoredSession } from './port';
import { updatedAtOf } from './updatedAt';

/** What live and stored sessions have in common. */
export interface KnownSession extends Summary {
  readonly id: string;
  readonly home: Home;
  readonly updatedAt: number;
  readonly kept?: boolean;
}

export function knownFrom({ transcript, ...stored }: StoredSession): KnownSession {
  return { ...stored, id: transcript.id, updatedAt: updatedAtOf({ ...stored, transcript }) };
}

/** The agent that can open this session in a terminal, if one can. */
export function resumingAgentOf({ id, home, isSubagent }: KnownSession): AgentId | undefined {
  return !isSubagent && Id.safeParse(id).success ? findTerminalAgent(home.agent)?.id : undefined;
}

export function titleOfSession({ title, cwd }: Summary): string {
  return title ?? (cwd ? folderName(cwd) : l10n.t('New conversation'));
}
