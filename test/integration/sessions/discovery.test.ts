import { appendFileSync, mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findHomes, Homes } from '../../../extension/sessions/homes';
import { LiveSessions } from '../../../extension/sessions/liveSessions';
import { StoppedTurns } from '../../../extension/sessions/stoppedTurns';
import { createProcesses } from '../../../extension/system/processes';
import { registerClaude, runningProcess, uuid } from '../../support/builders';
import { claude, codex, jsonLines, writeClaude, writeCodex, writeOld } from '../../support/transcripts';
import { scratchHistory } from '../history/scratchHistory';

const id = uuid('a');

function discovering({ settable = false } = {}) {
  const scratch = scratchHistory();
  const { platform } = process;
  const reportError = (error: unknown) => expect.fail(String(error));
  const parts = { processes: createProcesses(platform), platform, userHome: scratch.root, reportError };
  const further = [scratch.workHome];
  const homes = {
    all: () => scratch.homes,
    problems: [],
    add: () => undefined,
    refresh: async () => undefined,
  };
  const stoppedTurns = new StoppedTurns(scratch.root, reportError);
  const liveSessions = new LiveSessions({
    ...parts,
    stoppedTurns,
    dataFolder: scratch.root,
    history: scratch.history,
    homes: settable ? new Homes(() => ({ userHome: scratch.root, env: {}, further })) : homes,
  });
  onTestFinished(() => liveSessions.dispose());
  const look = async () => {
    await liveSessions.rescan();
    return liveSessions.all;
  };
  return { ...scratch, liveSessions, further, look };
}

test('a session is followed from before its first word until its process ends', async () => {
  const { liveSessions, look, workHome } = discovering();
  const agent = await runningProcess();
  registerClaude(workHome, agent.id, { sessionId: id, status: 'busy' });
  await expect
    .poll(() => liveSessions.all)
    .toMatchObject([{ id, host: 'terminal', home: { folder: workHome } }]);

  registerClaude(workHome, agent.id, { sessionId: id, status: 'busy', statusUpdatedAt: Date.now() });
  const file = writeClaude(workHome, id, [claude.user('fix it')]);
  expect(await look()).toMatchObject([{ title: 'fix it', file }]);
  appendFileSync(
    file,
    jsonLines([claude.generatedTitle('Cart'), claude.call('t', 'Bash', { command: 'ls' })]),
  );
  await expect.poll(() => liveSessions.all).toMatchObject([{ title: 'Cart', doing: 'Bash ls' }]);

  await agent.kill();
  expect(await look()).toEqual([]);
});

test('a folder that is no longer wanted takes its sessions with it, unless a terminal uses it', async () => {
  const { liveSessions, look, further, root, workHome } = discovering({ settable: true });
  const usedHome = join(root, 'used');
  further.push(usedHome);
  registerClaude(usedHome, (await runningProcess()).id, { sessionId: id });
  registerClaude(workHome, (await runningProcess()).id, { sessionId: uuid('b') });
  expect(await look()).toHaveLength(2);

  liveSessions.observe({ agent: 'claude', home: usedHome });
  further.length = 0;
  expect(await look()).toMatchObject([{ id }]);
});

test('recent writing counts only where no proof exists, and for five minutes', async () => {
  const { look, claudeHome, workHome } = discovering();
  const write = (home: string, session: string, minutesAgo: number) => {
    const at = new Date(Date.now() - minutesAgo * 60_000);
    utimesSync(writeClaude(home, session, [claude.user('hello', { timestamp: at })]), at, at);
  };
  mkdirSync(join(claudeHome, 'sessions'), { recursive: true });
  write(claudeHome, uuid('b'), 0);
  write(workHome, id, 4);
  expect(await look()).toMatchObject([{ id, inferred: true }]);
  write(workHome, id, 6);
  expect(await look()).toEqual([]);
});

test('config folders are told apart by what they hold, however they are typed', async () => {
  const { root, workHome } = scratchHistory();
  writeClaude(workHome, id, []);
  writeCodex(join(root, 'my codex'), id, [codex.meta(id)]);
  writeOld(join(root, 'bobs', 'db', 'bob.db'), '');
  symlinkSync(workHome, join(root, 'alias'));
  const further = [' ~/work/ ', `"${root}/my codex"`, '~/bobs', '~/alias', '', '~/missing', 'relative', '~'];

  const { homes, problems } = await findHomes({
    userHome: root,
    env: { CODEX_HOME: '/srv/codex/' },
    further,
  });

  expect(homes.map(({ agent, folder }) => `${agent} ${folder.replace(root, '~')}`)).toEqual([
    'claude ~/.claude',
    'codex ~/.codex',
    'codex /srv/codex',
    'opencode ~/.local/share',
    'pi ~/.pi/agent',
    'copilot ~/.copilot',
    'bob ~/.bob',
    'claude ~/work',
    'codex ~/my codex',
    'bob ~/bobs',
  ]);
  expect(problems).toEqual([
    'The config folder ~/missing is not read: There is no such folder.',
    'The config folder relative is not read: Give its full path.',
    'The config folder ~ is not read: It holds no sessions of these agents: Claude, Codex, opencode, Pi, Copilot, Bob.',
  ]);
});

test('a session that was resumed in another folder shows that one, without the subagent that was interrupted', async () => {
  const { look, claudeHome } = discovering();
  registerClaude(claudeHome, (await runningProcess()).id, {
    sessionId: id,
    status: 'busy',
    startedAt: 0,
    cwd: '/worktree',
  });
  const subagents = join(writeClaude(claudeHome, id, [claude.user('go')]).replace('.jsonl', ''), 'subagents');
  writeOld(
    join(subagents, 'agent-cut.jsonl'),
    jsonLines([claude.user([{ type: 'text', text: '[Request interrupted by user]' }])]),
  );
  writeOld(join(subagents, 'agent-busy.jsonl'), jsonLines([claude.user('help')]));
  expect(await look()).toMatchObject([{ id, cwd: '/worktree' }, { id: 'busy' }]);
});
