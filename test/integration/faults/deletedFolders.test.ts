import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openHistory } from '../../../extension/history/history';
import { KeptCopies } from '../../../extension/history/kept/keptCopies';
import { LaunchFiles } from '../../../extension/launch/launchFiles';
import { Homes } from '../../../extension/sessions/homes';
import { LiveSessions } from '../../../extension/sessions/liveSessions';
import { StoppedTurns } from '../../../extension/sessions/stoppedTurns';
import { createProcesses } from '../../../extension/system/processes';
import { PresenceFiles } from '../../../extension/windows/presence';
import { PresencePublisher } from '../../../extension/windows/publisher';
import { requestAction, serveRequests, socketPathOf } from '../../../extension/windows/requests';
import { Shells } from '../../../extension/windows/shells';
import { ThisWindow } from '../../../extension/windows/thisWindow';
import { agentTerminal, registerClaude, runningProcess, scratchFolder, uuid } from '../../support/builders';
import { fakeSettings } from '../../support/fakes/ports';
import { FakeTabs } from '../../support/fakes/tabs';
import { PROJECT_ROOT } from '../../support/project';
import { claudeTurns, writeClaude } from '../../support/transcripts';
import { until } from '../../support/until';

const { platform } = process;
const remove = (folder: string) => rmSync(folder, { recursive: true });

it("an agent's config folder gets its kept conversation back, and is followed again", async () => {
  const userHome = scratchFolder();
  const [id, folder] = [uuid('a'), join(userHome, '.claude')];
  const transcript = writeClaude(folder, id, claudeTurns(3));
  const text = readFileSync(transcript, 'utf8');
  const copies = new KeptCopies(scratchFolder());
  await copies.keep(id, transcript, folder);
  const reportError = vi.fn();
  const homes = new Homes(() => ({ userHome, env: {}, further: [] }));
  const live = new LiveSessions({
    ...{ processes: createProcesses(platform), platform, userHome, homes, reportError, dataFolder: userHome },
    history: openHistory({ homes: homes.all, dataFolder: scratchFolder() }),
    stoppedTurns: new StoppedTurns(userHome, reportError),
  });
  onTestFinished(() => live.dispose());
  const agent = await runningProcess();
  registerClaude(folder, agent.id, { sessionId: id });
  live.observe({ agent: 'claude' });
  const home = live.homeIn('claude', folder);
  await until('the session', () => live.running.length === 1);

  remove(folder);
  await until('the session to go', () => live.running.length === 0);
  expect(await home.findConversation(id)).toBeUndefined();

  expect(await copies.putBack(id, folder)).toBe(true);
  expect(readFileSync(transcript, 'utf8')).toBe(text);
  registerClaude(folder, agent.id, { sessionId: id });
  await live.refresh();
  expect(live).toMatchObject({ running: [{ id, conversation: {} }], problems: [] });
  expect(reportError).not.toHaveBeenCalled();
});

it('a window says again what it holds, and takes requests again', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const dataFolder = join(scratchFolder(), 'shared');
  const socket = socketPathOf(uuid('a'), dataFolder, platform);
  const server = await serveRequests(socket, { run: async () => true }, vi.fn());
  onTestFinished(() => void server.dispose());
  const presenceFiles = new PresenceFiles(dataFolder);
  const presence = new PresencePublisher({
    identity: { id: 'here', findHost: async () => ({ pid: 1, start: 0 }), scope: '', socket },
    window: new ThisWindow(),
    tabs: new FakeTabs({}),
    shells: new Shells(createProcesses(platform)),
    presenceFiles,
  });
  await presence.publish();

  remove(dataFolder);
  await presence.publish();
  expect(await presenceFiles.readAll()).toMatchObject([{ id: 'here' }]);
  vi.runOnlyPendingTimers();
  expect(await until('an answer', () => requestAction(socket, 'closeHere', {}))).toBe(true);
});

it('a launch gets the programs that it starts, although they were copied before', async () => {
  const userHome = scratchFolder();
  const dataFolder = join(userHome, 'storage');
  mkdirSync(dataFolder);
  const launchFiles = new LaunchFiles({
    ...{ dataFolder, userHome, platform, editorId: 'code', bundleFolder: join(PROJECT_ROOT, 'dist') },
    settings: { ...fakeSettings(), usesThreads: () => true },
  });
  await launchFiles.write(agentTerminal('api'), undefined, []);

  remove(dataFolder);
  await launchFiles.write(agentTerminal('api'), undefined, []);
  const programs = ['prompt-relay.cjs', 'ai-workspace-launch-plugin/thread-server.cjs'];
  expect(programs.filter((name) => !existsSync(join(dataFolder, 'programs', 'code', name)))).toEqual([]);
});
