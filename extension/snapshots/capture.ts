import { Id } from '../../shared/model';
import type { Tier } from '../../shared/snapshots';
import { findTerminalAgent, type Home, homeVariableFor, type Summary } from '../agents';
import type { StoredSession } from '../history/port';
import { updatedAtOf } from '../history/updatedAt';
import { launchOfSession } from '../sessions/processLaunch';
import { type Host, isProved, type Session } from '../sessions/session';
import type { Processes } from '../system/processes';
import type { FlagSigner } from './flagSigner';
import { rowsOf, type Snapshot, type SnapshotSession, wasOpen } from './format';

export interface CaptureParts {
  readonly processes: Processes;
  readonly flagSigner: FlagSigner;
  readonly userHome: string;
}

/** The daemon holds a thread whether or not a terminal shows it. */
const TIER_OF: Readonly<Record<Host, Tier | undefined>> = {
  terminal: 'open',
  panel: 'open',
  daemon: 'maybe',
  unknown: 'maybe',
  script: 'background',
  background: 'background',
  app: 'background',
  subagent: undefined,
};

function rowOf(
  id: string,
  home: Home,
  { cwd, title, name, autoTitle, branch, isSubagent }: Summary,
  at: number,
  userHome: string,
): Omit<SnapshotSession, 'tier' | 'source'> | undefined {
  const agent = findTerminalAgent(home.agent)?.id;
  if (!agent || cwd === undefined || isSubagent || !Id.safeParse(id).success) return undefined;
  const configFolder = homeVariableFor(agent, home.folder, userHome);
  return {
    sessionId: id,
    agent,
    projectPath: cwd,
    tabName: title,
    agentTitles: title === undefined ? undefined : { name, autoTitle },
    gitBranch: branch,
    modified: new Date(at).toISOString(),
    configFolder,
  };
}

/** Undefined for what no terminal can resume. */
export async function liveRowOf(found: Session, parts: CaptureParts): Promise<SnapshotSession | undefined> {
  const { processes, flagSigner, userHome } = parts;
  const live = isProved(found) ? found : undefined;
  const pid = live?.owner.kind === 'interactive' ? live.owner.pid : undefined;
  // A session may name its folder only with its first message.
  const cwd = found.cwd ?? (pid === undefined ? undefined : await processes.workingFolder(pid));
  const [base, tier] = [
    rowOf(found.id, found.home, { ...found, cwd }, found.updatedAt, userHome),
    TIER_OF[found.host],
  ];
  const agent = findTerminalAgent(found.home.agent);
  const blank = found.file === undefined;
  // With no message and no terminal, there is nothing to bring back.
  if (!base || !tier || !agent || (blank && found.host !== 'terminal')) return undefined;
  const { invocation, startedWith } = live
    ? await launchOfSession(agent, live, processes)
    : { invocation: agent.parseArguments([]), startedWith: undefined };
  const mode = live?.conversation?.mode;
  const fullAccess = mode && mode.at >= live.loadedAt ? mode.fullAccess : invocation.fullAccess;
  return flagSigner.sign({
    ...base,
    tabName: base.tabName ?? invocation.name,
    tier,
    source: found.inferred ? 'file' : 'process',
    flags: await flagSigner.privateValues.conceal(invocation.flags),
    fullAccess,
    startedWith,
    blank: blank || undefined,
  });
}

export interface Sweep {
  readonly now: number;
  readonly minutes: number;
  /** Absent if the time before the last shutdown is not to be looked at. */
  readonly shutdown?: { readonly stoppedAt: number; readonly snapshot: Snapshot | undefined };
}

/** The rows of what is not live: what was open before the last shutdown, and what was written to lately. */
export function pastRows(
  stored: readonly StoredSession[],
  live: readonly SnapshotSession[],
  sweep: Sweep,
  parts: Omit<CaptureParts, 'processes'>,
): SnapshotSession[] {
  const { now, minutes, shutdown } = sweep;
  const rows = new Map(live.map((row) => [row.sessionId, row]));
  const add = (row: SnapshotSession): void => {
    if (!rows.has(row.sessionId)) rows.set(row.sessionId, row);
  };
  for (const row of rowsOf(shutdown?.snapshot ?? { groups: [] }).filter(wasOpen))
    add({ ...row, tier: 'history', source: 'snapshot' });

  const isWithin = (end: number, at: number): boolean => at >= end - minutes * 60_000 && at <= end + 60_000;
  for (const { transcript, home, ...summary } of stored) {
    const at = updatedAtOf({ ...summary, transcript });
    const tier = isWithin(now, at)
      ? 'recent'
      : shutdown && isWithin(shutdown.stoppedAt, at)
        ? 'history'
        : undefined;
    const base = tier && rowOf(transcript.id, home, summary, at, parts.userHome);
    if (base) add(parts.flagSigner.sign({ ...base, tier, source: 'file' }));
  }
  return [...rows.values()].slice(live.length);
}
