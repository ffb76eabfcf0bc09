import * as l10n from '@vscode/l10n';
import type { AgentId } from '../../shared/model';
import { keyOfHome, labelOfAgent, terminalAgentOf, terminalAgents } from '../agents';
import type { History } from '../history/port';
import { isFolder } from '../system/files';
import { printable } from '../system/printable';
import type { LiveSessions } from './liveSessions';

interface Parts {
  readonly history: History;
  readonly live: Pick<LiveSessions, 'all' | 'problems'>;
  readonly executableOf: (agent: AgentId) => Promise<string | undefined>;
}

interface FolderFinding {
  readonly agent: AgentId;
  readonly folder: string;
  readonly exists: boolean;
  readonly conversations: number;
  readonly live: number;
}

export interface Diagnosis {
  readonly agents: readonly { readonly agent: AgentId; readonly executable: string | null }[];
  readonly folders: readonly FolderFinding[];
  readonly problems: readonly string[];
}

export async function diagnose({ history, live, executableOf }: Parts): Promise<Diagnosis> {
  const problems = [...live.problems];
  const folders: FolderFinding[] = [];
  for (const home of history.homes()) {
    const list = await history.list(home);
    problems.push(...list.problems);
    folders.push({
      ...home,
      // One that cannot be looked into is there, and its listing has said what is wrong.
      exists: await isFolder(home.folder).catch(() => true),
      conversations: list.sessions.length,
      live: live.all.filter((session) => keyOfHome(session.home) === keyOfHome(home)).length,
    });
  }
  const installed = terminalAgents.map(async ({ id }) => ({
    agent: id,
    executable: (await executableOf(id)) ?? null,
  }));
  return { agents: await Promise.all(installed), folders, problems: [...new Set(problems)] };
}

export function formatDiagnosis(diagnosis: Diagnosis): string {
  return [
    section(l10n.t('Agents'), diagnosis.agents.map(describeAgent)),
    section(l10n.t('Config folders'), diagnosis.folders.map(describeFolder)),
    section(l10n.t('Problems'), diagnosis.problems),
  ].join('\n');
}

function section(heading: string, lines: readonly string[]): string {
  const body = lines.length > 0 ? lines : [l10n.t('none')];
  return `${heading}\n${body.map((line) => `  ${printable(line)}\n`).join('')}`;
}

function describeAgent({ agent, executable }: Diagnosis['agents'][number]): string {
  const { label, installCommand } = terminalAgentOf(agent);
  return executable === null
    ? l10n.t('{0}: not found. Install it with "{1}".', label, installCommand)
    : l10n.t('{0}: found, as {1}', label, executable);
}

function describeFolder({ agent, folder, exists, conversations, live }: FolderFinding): string {
  const contents = exists ? l10n.t('{0} stored, {1} live', conversations, live) : l10n.t('no such folder');
  return `${labelOfAgent(agent).label}: ${folder} (${contents})`;
}
