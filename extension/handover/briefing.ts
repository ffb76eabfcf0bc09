import { relative } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { Entry } from '../agents';
import type { AgentSettings } from '../agents/settings';
import { netOf } from '../changes/net';
import { storiesOf } from '../changes/stories';
import type { Works } from '../changes/works';
import type { History } from '../history/port';
import { currentDispatches, isChecking, type MessageFiles } from '../messages/messageFile';
import { digestOf } from '../system/digest';
import { paced } from '../system/pace';
import { isWithin } from '../system/paths';
import { memberOf } from '../workspaces/roles';
import { gistOf } from './brief/gist';
import { type BriefFacts, type ChangedFile, writeBrief, writeUpdate } from './brief/write';
import { isInTurn, type Source } from './source';

export interface BriefingParts {
  readonly history: History;
  readonly works: Pick<Works, 'of'>;
  readonly messageFiles: MessageFiles;
  readonly settings: Pick<AgentSettings, 'historyTools'>;
}

/** Where a conversation stands, without a reading of all of it. */
export interface Standing {
  readonly facts: BriefFacts;
  /** Differs once a brief is out of date, and not for what an agent writes down as it is stopped. */
  readonly stamp: string;
}

export async function standingOf(source: Source, parts: BriefingParts): Promise<Standing> {
  const { id: sessionId, agentLabel, cwd, branch, live } = source;
  const [last, edits, team] = await Promise.all([
    lastDeedOf(source, parts.history),
    editsOf(source, parts.works),
    teamOf(source, parts.messageFiles),
  ]);
  if (!last && !team.task) throw new Error(l10n.t('Nothing has been said in this session yet.'));
  const facts = {
    ...{ sessionId, agentLabel, cwd, branch, ...edits, ...team },
    isInTurn: isInTurn(source) || live?.status === 'interrupted',
    // With less, they reach only the new agent's own config folder.
    hasHistoryTools: parts.settings.historyTools() === 'allAccounts',
  };
  const tasks = [team.task, ...(team.dispatched ?? [])].map((task) => task?.id);
  const basis = [last?.position, last?.kind === 'message' && last.text, edits.files, edits.undone, tasks];
  return { facts, stamp: digestOf(JSON.stringify(basis), 16) };
}

/** With `after`, an update of what came after that position. */
export async function briefOf(
  { stored }: Source,
  facts: BriefFacts,
  history: History,
  after?: number,
): Promise<{ text: string; position?: number }> {
  const gist = await gistOf(stored ? history.read(stored, { detailed: true, from: after }) : []);
  const text = after === undefined ? writeBrief(gist, facts) : writeUpdate(gist, facts);
  return { text, position: gist.position ?? after };
}

async function lastDeedOf({ stored }: Source, history: History): Promise<Entry | undefined> {
  for await (const entry of stored ? history.read(stored, { backwards: true, detailed: true }) : []) {
    if (entry.kind === 'result' ? !entry.failed : entry.kind === 'call' || entry.via !== 'command')
      return entry;
  }
  return undefined;
}

async function editsOf(
  { stored, cwd }: Source,
  works: BriefingParts['works'],
): Promise<Pick<BriefFacts, 'files' | 'undone' | 'hasUnreadEdits'>> {
  const { edits = [], undone = [], problems = [] } = stored ? await works.of(stored) : {};
  const shown = (path: string): string => (isWithin(cwd, path) ? relative(cwd, path) : path);
  const files: ChangedFile[] = [];
  const pace = paced();
  for (const story of storiesOf(edits)) {
    const { change, added, removed } = netOf(story);
    const movedFrom = story.firstPath === story.path ? undefined : shown(story.firstPath);
    if (change) files.push({ path: shown(story.path), change, movedFrom, added, removed });
    await pace();
  }
  const undoneFiles = [...new Set(undone.map(({ path }) => shown(path)))];
  return { files, undone: undoneFiles, hasUnreadEdits: problems.length > 0 };
}

async function teamOf(
  { slot }: Source,
  messageFiles: MessageFiles,
): Promise<Pick<BriefFacts, 'task' | 'dispatched'>> {
  const member = memberOf(slot);
  if (!member) return {};
  const all = currentDispatches(await messageFiles.read(member.workspace.id));
  if (member.role.kind === 'orchestrator')
    return {
      dispatched: all.map(({ id, text, toName, state, result }) => ({
        ...{ id, text, party: toName },
        state: result?.outcome ?? state,
      })),
    };
  // One that is still queued comes by itself. A worker that was blocked may report again.
  const task = all.findLast(
    ({ to, state, result }) =>
      to === member.terminal.id && (state === 'delivered' || result?.outcome === 'blocked'),
  );
  if (!task) return {};
  const state = isChecking(task)
    ? 'reported already, and being checked: report again only if you are told that the check failed'
    : task.result
      ? 'reported as blocked'
      : task.check?.state === 'failed'
        ? 'sent back, since its check failed'
        : 'open';
  return { task: { id: task.id, text: task.text, party: task.from, state } };
}
