import * as l10n from '@vscode/l10n';
import { type Archive, findTerminalAgent } from '../../agents';
import type { KeptHistory } from '../../history/kept/keptHistory';
import { lastAccountOf } from '../../launch/lastAccount';
import { isProved, type RunningSession } from '../../sessions/session';
import { type AgentState, movableSessionOf, sessionHere } from '../../sessions/state/agentState';
import type { ReportError } from '../../system/errors';
import { type Disposable, waitUntil } from '../../system/events';
import { notifyFailure, type Ui } from '../../system/ui';
import { hasWorkLeft } from '../putToSleep';
import { type ReopeningParts, resume, stop, untilEnded } from './reopening';

interface Parts extends ReopeningParts {
  readonly keptHistory: Pick<KeptHistory, 'copyOf'>;
  readonly userHome: string;
  readonly ui: Ui;
  readonly reportError: ReportError;
}

/** Later, the user may have typed something that closing its terminal would lose. */
const JUST_OPENED_MS = 15_000;
/** An agent looks busy as it starts. */
const SETTLE_MS = 5000;

/**
 * A restore picks the copy of a conversation that has come furthest. An agent that is left to choose, as by
 * `--continue` or in its own picker, knows only its own account, so each one that opens in this window is checked.
 */
export function catchStaleCopies(parts: Parts): Disposable {
  const { agentStates, reportError } = parts;
  let checked = new Set<string>();
  return agentStates.onDidChange(() => {
    const before = checked;
    checked = new Set();
    for (const state of inThisWindow(parts)) {
      const { session } = state;
      if (!isProved(session) || !session.conversation) continue;
      checked.add(keyOf(session));
      if (!before.has(keyOf(session))) check(state, session, parts).catch(reportError);
    }
  });
}

function inThisWindow({ window, agentStates }: Parts): AgentState[] {
  return [
    ...window.terminals.flatMap(({ id }) => agentStates.ofTerminal(id) ?? []),
    // In a terminal of no workspace, though a closed one may have its conversation.
    ...[...agentStates.current.bySession.values()].filter(({ isOpen }) => !isOpen),
  ].filter(({ place, isSubagent }) => place.kind === 'tab' && !isSubagent);
}

function keyOf({ id, home, loadedAt }: RunningSession): string {
  return JSON.stringify([id, home.folder, loadedAt]);
}

async function check({ saved, title }: AgentState, session: RunningSession, parts: Parts): Promise<void> {
  const { liveSessions, outcomes, ui } = parts;
  const folder = await laterAccountOf(session, parts);
  if (folder === undefined) return;
  const news = l10n.t(
    '"{0}" opened an earlier copy of a conversation that has gone on in {1}.',
    title,
    folder,
  );
  if (!saved || !(await mayClose(saved.terminal.id, session, parts))) {
    ui.notify('warning', `${news} ${l10n.t('Quit it, and open the conversation from History.')}`);
    return;
  }

  const { id: terminalId } = saved.terminal;
  const runsThere = liveSessions.running.some(({ id, home }) => id === session.id && home.folder === folder);
  stop(terminalId, parts);
  try {
    await untilEnded(session, parts).finally(() => outcomes.dismiss([terminalId]));
    if (!runsThere) await resume(terminalId, session.id, { inOwnAccount: false }, parts);
    const done = runsThere ? l10n.t('It was closed, since that is running.') : l10n.t('It is resumed there.');
    ui.notify('info', `${news} ${done}`);
  } catch (error) {
    notifyFailure(ui, error);
  }
}

/** The config folder whose copy has all of this one's work, and more. */
async function laterAccountOf(
  { agent: agentId, id, home }: RunningSession,
  parts: Parts,
): Promise<string | undefined> {
  const { liveSessions, keptHistory, userHome } = parts;
  const [agent, folders] = [findTerminalAgent(agentId), liveSessions.foldersOf(agentId)];
  if (!agent || folders.every((each) => each === home.folder)) return undefined;
  const kept = agent.expiry && (await keptHistory.copyOf(id));
  const archiveIn = (each: string): Archive => agent.openArchive(each);
  const facts = { folders, ranIn: undefined, kept, archiveIn, userHome };
  const { folder } = await lastAccountOf({ agent: agentId, home: home.folder }, id, facts);
  return folder === home.folder ? undefined : folder;
}

async function mayClose(terminalId: string, session: RunningSession, parts: Parts): Promise<boolean> {
  const { agentStates, store } = parts;
  const isIt = (found: RunningSession | undefined): boolean =>
    found !== undefined && keyOf(found) === keyOf(session);
  const rests = (): boolean => isIt(movableSessionOf(agentStates.ofTerminal(terminalId)));
  await waitUntil(
    () => rests() || !isIt(sessionHere(agentStates.ofTerminal(terminalId))),
    agentStates.onDidChange,
    SETTLE_MS,
  );
  const located = store.locate(terminalId);
  if (!located || !rests() || (await hasWorkLeft(located, parts))) return false;
  // It may have had a turn meanwhile.
  const isBehind = (await laterAccountOf(session, parts)) !== undefined;
  return isBehind && rests() && Date.now() - session.loadedAt < JUST_OPENED_MS;
}
