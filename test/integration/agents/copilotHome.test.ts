import { readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { type ExtrasRequest, terminalAgentOf } from '../../../extension/agents';
import { createProcesses } from '../../../extension/system/processes';
import { runningProcess, scratchFolder, uuid } from '../../support/builders';
import { event, writeCopilot } from '../../support/copilotEvents';
import { writeOld } from '../../support/transcripts';

const copilot = terminalAgentOf('copilot');
const { platform } = process;

describe("Copilot's home", () => {
  function setUp() {
    const folder = scratchFolder();
    const parts = { processes: createProcesses(platform), platform, reportsFolder: join(folder, 'reports') };
    function lock(id: string, pid: number, events: unknown[] = []) {
      const file = join(dirname(writeCopilot(folder, id, events)), `inuse.${pid}.lock`);
      writeFileSync(file, '');
      return file;
    }
    return { folder, lock, home: copilot.openHome(folder, parts) };
  }
  const running = async (...args: string[]) => (await runningProcess(':', args)).id;

  it('tells who holds each lock, and passes over one that is older than its process', async () => {
    const { lock, home } = setUp();
    const [terminal, script, editor] = await Promise.all([
      running('/bin/copilot'),
      running('/bin/copilot', '-p', 'hi'),
      running('code'),
    ]);
    lock('a', terminal.pid, [event('user.message')]);
    lock('b', script.pid);
    lock('c', editor.pid);
    utimesSync(lock('d', terminal.pid), 1000, 1000);
    expect((await home.scan()).sessions).toMatchObject([
      {
        id: 'a',
        owner: { kind: 'interactive', pid: terminal.pid },
        activity: { cutOffAt: expect.any(Number) },
      },
      { id: 'b', owner: { role: 'script' } },
      { id: 'c', owner: { role: 'app' } },
    ]);
  });

  it("on Linux, passes over another machine's lock whose pid some program here has", async () => {
    const { lock, home } = setUp();
    writeFileSync(lock('a', (await running('code')).pid).replace(/lock$/, 'hold'), '');
    expect((await home.scan()).sessions).toHaveLength(platform === 'linux' ? 0 : 1);
  });

  it('finds the lock of a new session, and of an old one that a terminal says it has opened', async () => {
    const { folder, lock, home } = setUp();
    const { pid } = await running('/bin/copilot');
    writeCopilot(folder, 'old', []);
    expect((await home.scan()).sessions).toEqual([]);
    for (const id of ['new', 'old']) lock(id, pid);
    writeFileSync(
      join(folder, 'open-sessions-state.json'),
      JSON.stringify({ old: { refreshedAt: new Date() } }),
    );
    expect((await home.scan()).sessions.map(({ id }) => id)).toEqual(['new', 'old']);
  });

  it('leaves a launch of ours to its plugin until it has events, since it may be at the trust dialog', async () => {
    const { lock, home } = setUp();
    vi.stubEnv('COPILOT_CLI_ENABLED_FEATURE_FLAGS', 'EXTENSIONS');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { pid } = await running('/bin/copilot', '--plugin-dir=/kits/ai-workspace-0123456789ab/plugin');
    rmSync(join(dirname(lock('a', pid)), 'events.jsonl'));
    expect((await home.scan()).sessions).toEqual([]);
    lock('a', pid);
    expect((await home.scan()).sessions).toMatchObject([{ id: 'a' }]);
  });

  it("has the last of each choice, and none of a subagent's", async () => {
    const { folder, home } = setUp();
    writeCopilot(folder, uuid('a'), [
      event('session.start', { selectedModel: 'a', reasoningEffort: 'high', context: { cwd: '/shop' } }),
      event('session.permissions_changed', { allowAllPermissions: true }),
      event('session.model_change', { newModel: 'b', reasoningEffort: null }),
      event('session.mode_changed', { newMode: 'plan' }),
      event('session.permissions_changed', { allowAllPermissions: false }),
      event('session.context_changed', { cwd: '/moved' }),
      event('session.model_change', { newModel: 'small' }, { agentId: 's' }),
    ]);
    expect(await home.findConversation(uuid('a'))).toMatchObject({
      choices: {
        model: { value: 'b' },
        effort: { value: '' },
        mode: { value: 'plan' },
        permissions: { value: 'manual' },
      },
      mode: { fullAccess: false },
      folder: { value: '/moved' },
    });
    expect(await home.findConversation(uuid('b'))).toBeUndefined();
  });

  it('gives a session that `/resume` has opened neither the access nor the mode of the one before', async () => {
    const { folder, home } = setUp();
    writeCopilot(folder, uuid('a'), [event('session.resume', { sessionWasActive: false })]);
    const { choices = {} } = (await home.findConversation(uuid('a')))!;
    const values = Object.fromEntries(Object.entries(choices).map(([name, each]) => [name, each?.value]));
    const given = { flags: ['--autopilot', '--allow-all-urls'], fullAccess: true };
    expect(copilot.withChoices(given, values, {})).toEqual({
      flags: ['--allow-all-urls'],
      fullAccess: false,
    });
  });
});

describe("Copilot's extras", () => {
  const FEATURES = 'COPILOT_CLI_ENABLED_FEATURE_FLAGS';
  const tools = {
    name: 'team',
    executable: 'node',
    args: [],
    env: { TOKEN: 'secret$HOME' },
    longestCallSeconds: 9,
  };

  function add(cwd: string, features?: string, hasRole = false, flags = ['--allow-tool=write']) {
    const folder = join(scratchFolder(), 'ai-workspace-0123456789ab');
    const settings = { agentLabel: '', reportsFolder: folder, homeVariable: '', defaultHome: '' };
    const request: ExtrasRequest = {
      extras: {
        folder,
        answersFolder: folder,
        role: hasRole ? { briefing: 'Lead', tools } : undefined,
        reporting: { settings, sourceOf: () => Promise.resolve('') },
      },
      ...{ cwd, homeFolder: cwd, platform, flags, refused: [] },
      usersVariables: () => Promise.resolve({ [FEATURES]: features }),
    };
    return copilot.extras!.add(request);
  }

  it("keep the user's features and flags, and keep the token off the line", async () => {
    const { env, flags } = (await add(scratchFolder(), 'MINE', true))!;
    expect(env).toEqual({ [FEATURES]: 'MINE,EXTENSIONS,AI_WORKSPACE_PLUGIN' });
    expect(flags).toContain('--allow-tool=team');
    expect(copilot.parseArguments(flags).flags).toEqual(['--allow-tool=write']);
    const config = JSON.parse(readFileSync(flags[1]!.split('@')[1]!, 'utf8'));
    expect(config.mcpServers.team).toMatchObject({
      env: { TOKEN: 'secret${AI_WORKSPACE_UNSET:-$}HOME' },
      timeout: 9000,
    });
  });

  it("do not turn a project's own extensions on", async () => {
    const project = scratchFolder();
    writeOld(join(project, '.github', 'extensions', 'theirs', 'extension.mjs'), '');
    const cwd = join(project, 'src');
    expect((await add(cwd))?.env).toEqual({});
    await expect(add(cwd, undefined, true)).rejects.toThrow(`${FEATURES}=EXTENSIONS`);
    expect((await add(cwd, 'EXTENSIONS', true))?.env).toEqual({ [FEATURES]: 'EXTENSIONS' });
    await expect(add(cwd, 'EXTENSIONS,AI_WORKSPACE_PLUGIN', true)).rejects.toThrow('.github');
  });

  it("do not turn the user's own extensions on, and limit none in experimental mode", async () => {
    const home = scratchFolder();
    writeOld(join(home, 'extensions', 'mine', 'extension.mjs'), '');
    expect((await add(home))?.env).toEqual({});
    writeOld(join(home, 'settings.json'), '// Mine\n{ "experimental": true, }');
    expect((await add(home))?.flags).toEqual(['--allow-tool=write', expect.stringMatching(/^--plugin-dir=/)]);
    expect((await add(home, '', false, ['--no-experimental']))?.env).toEqual({});
  });

  it('refuse a mode that asks where no plugin can make it hold', async () => {
    const home = scratchFolder();
    writeOld(join(home, 'extensions', 'mine', 'extension.mjs'), '');
    const asking = [...copilot.modes()[1]!.args];
    expect((await add(home, '', false, asking))?.env).toEqual({});
    writeOld(join(home, 'settings.json'), '{ "defaultPermissionMode": "allow-all" }');
    await expect(add(home, '', false, asking)).rejects.toThrow('defaultPermissionMode');
  });
});
