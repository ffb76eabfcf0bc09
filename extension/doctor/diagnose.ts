import { mkdtemp, rm } from 'node:fs/promises';
import { release } from 'node:os';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { version } from '../../package.json';
import type { AgentId } from '../../shared/model';
import { agentOf, type Home, keyOfHome, type Refusal, type TerminalAgent, terminalAgents } from '../agents';
import type { History } from '../history/port';
import { askAgent, RefusedFlags } from '../launch/refusedFlags';
import type { LiveSessions } from '../sessions/liveSessions';
import { messageOf } from '../system/errors';
import { isFolder, makePrivateFolder } from '../system/files';
import { type Bench, type CheckResult, resultOf } from './check';
import { helperChecks } from './helperChecks';
import { holderCheck } from './holderCheck';
import { notificationCheck } from './notificationCheck';
import { shellChecks } from './shellChecks';
import { systemChecks } from './systemChecks';
import { countUnknownRecords } from './unknownRecords';

export interface DoctorParts extends Omit<Bench, 'folder'> {
  readonly userHome: string;
  readonly history: History;
  readonly live: Pick<LiveSessions, 'all' | 'problems'>;
  readonly executableOf: (agent: AgentId) => Promise<string | undefined>;
}

export interface AgentFinding {
  readonly agent: AgentId;
  readonly executable: string | null;
  readonly version: string | null;
  readonly refused: readonly Refusal[];
}

export interface FolderFinding extends Home {
  readonly exists: boolean;
  readonly conversations: number;
  readonly live: number;
  /** By type. */
  readonly unknownRecords: Readonly<Record<string, number>>;
}

export interface Diagnosis {
  readonly system: string;
  readonly agents: readonly AgentFinding[];
  readonly folders: readonly FolderFinding[];
  readonly checks: readonly CheckResult[];
  readonly problems: readonly string[];
}

export async function diagnose(parts: DoctorParts): Promise<Diagnosis> {
  const { history, live } = parts;
  const problems = [...live.problems];
  const folders: FolderFinding[] = [];
  for (const home of history.homes()) {
    const list = await history.list(home);
    problems.push(...list.problems);
    const { records } = agentOf(home.agent);
    const files = list.sessions.map(({ transcript }) => transcript.file);
    folders.push({
      ...home,
      // One that cannot be looked into is there, and its listing has said what is wrong.
      exists: await isFolder(home.folder).catch(() => true),
      conversations: list.sessions.length,
      live: live.all.filter((session) => keyOfHome(session.home) === keyOfHome(home)).length,
      unknownRecords: records ? await countUnknownRecords(files, records) : {},
    });
  }
  const { node, electron } = process.versions;
  return {
    system: `AI Workspace ${version}, ${parts.platform} ${release()} ${process.arch}, Node ${node}${electron ? `, Electron ${electron}` : ''}`,
    agents: await Promise.all(terminalAgents.map((agent) => examineAgent(agent, parts))),
    folders,
    checks: await runChecks(parts),
    problems: [...new Set(problems)],
  };
}

/** It asks afresh, and under the config folder that this environment names. */
async function examineAgent(agent: TerminalAgent, parts: DoctorParts): Promise<AgentFinding> {
  const executable = await parts.executableOf(agent.id);
  if (executable === undefined) return { agent: agent.id, executable: null, version: null, refused: [] };
  const installed = { agent, executable, home: parts.env[agent.homeVariable] };
  const answer = await askAgent(installed, ['--version'], parts).catch(() => undefined);
  return {
    agent: agent.id,
    executable,
    version: /\d+\.\d+\.\d+[\w.+-]*/.exec(answer?.stdout ?? '')?.[0] ?? null,
    refused: await new RefusedFlags(parts).of(installed),
  };
}

/** In the data folder, since the temporary one may lie on another kind of disk. */
async function runChecks(parts: DoctorParts): Promise<CheckResult[]> {
  const cache = join(parts.dataFolder, 'cache');
  let folder: string;
  try {
    await makePrivateFolder(cache);
    folder = await mkdtemp(join(cache, 'doctor-'));
  } catch (error) {
    return [
      {
        id: 'data',
        title: l10n.t('The data folder can be written'),
        result: 'failed',
        reason: messageOf(error),
      },
    ];
  }
  try {
    const bench = { ...parts, folder };
    const checks = [
      ...systemChecks(bench),
      ...(await shellChecks(bench)),
      ...(await helperChecks(bench)),
      holderCheck(bench),
      notificationCheck(bench),
    ];
    return await Promise.all(checks.map(resultOf));
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
