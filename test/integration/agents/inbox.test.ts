import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'smol-toml';
import { expect, it, onTestFinished, vi } from 'vitest';
import { terminalAgentOf, extrasNameOf } from '../../../extension/agents';
import { createProcesses } from '../../../extension/system/processes';
import { Machine } from '../../support/machine/machine';
import { Tmux } from '../../support/machine/tmux';
import { powershell } from '../../support/setup/powershell';
import { until } from '../../support/until';

vi.setConfig({ testTimeout: 240_000 });

const TEXT = `!touch pwned\n${"It's $(x) and tài liệu, in a long line.\n".repeat(430)}mark: 1`;

async function scene(agentId: 'claude' | 'codex', platform: NodeJS.Platform = 'linux') {
  const machine = await Machine.create();
  // We start `codex app-server` with the editor's environment.
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(machine.env)) vi.stubEnv(name, value);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await machine.dispose();
  });
  const agent = terminalAgentOf(agentId);
  const cwd = await machine.addProject('shop', { branch: 'main' });
  const installation = {
    executable: agent.executable,
    homeFolder: path.join(machine.home, agent.defaultHomeName),
    platform,
  };
  const folder = path.join(machine.home, "it's (extras)", extrasNameOf('terminal'));
  const tools = { name: 'workspace_team', executable: 'true', args: [], env: {}, longestCallSeconds: 60 };
  const home = agent.openHome(installation.homeFolder, {
    processes: createProcesses(process.platform),
    platform: process.platform,
  });
  const tmux = await Tmux.start(machine);

  async function launch(start, flags: string[]) {
    const extras = {
      folder,
      answersFolder: path.join(machine.home, 'answers'),
      role: { briefing: 'Our role', tools },
    };
    const added = await agent.extras.add({ ...installation, extras, cwd, flags, refused: [] });
    const args = agent.launchArguments({
      start,
      name: 'api',
      flags: added.flags,
      fullAccess: false,
      once: [],
      joinDaemon: false,
    });
    await tmux.open('api', cwd, [agent.executable, ...args]);
    const { id } = await until('the agent to be idle', async () =>
      (await home.scan()).sessions.find(({ activity }) => activity?.state === 'idle'),
    );
    return {
      id,
      args,
      added,
      inbox: agent.inbox.open({ ...installation, extrasFolder: folder, sessionId: id }),
    };
  }
  const arrived = (inbox, sessionId: string, id: string) =>
    until(`message ${id} to be in the transcript`, async () => {
      await inbox.remind?.(id);
      return home.findInput(sessionId, `mark: ${id}`, Date.now());
    });
  return { machine, agent, cwd, installation, tmux, launch, arrived, model: machine.models[agentId] };
}

it.each(['linux', 'win32'] as const)(
  "Claude takes a message through the hook for %s, beside the user's own set-up",
  async (platform) => {
    const pwsh = await powershell();
    const { machine, agent, cwd, tmux, launch, arrived, model } = await scene('claude', platform);
    const script = `#!/bin/sh\nPOWERSHELL_TELEMETRY_OPTOUT=1 exec '${pwsh}' "$@"\n`;
    await writeFile(path.join(machine.bin, 'pwsh'), script, { mode: 0o755 });
    await mkdir(path.join(cwd, 'src'));
    await writeFile(path.join(cwd, 'own.md'), 'Their prompt');
    const hooks = { CwdChanged: [{ hooks: [{ type: 'command', command: 'touch ~/moved' }] }] };
    await writeFile(path.join(cwd, 'own.json'), JSON.stringify({ hooks }));
    const flags = ['--append-system-prompt-file=own.md', '--settings=own.json'];
    const { id, args, inbox } = await launch({ kind: 'new' }, flags);
    expect(agent.parseArguments(args).flags).toEqual(flags);

    await tmux.submitPrompt('api', 'run cd src');
    await until(
      "the user's hook",
      async () => (await readFile(path.join(machine.home, 'moved'))).length === 0,
    );
    await tmux.waitFor('api', 'done:');
    await tmux.run('send-keys', '-t', 'api', '-l', 'half a draft');
    await inbox.put('1', TEXT);
    await arrived(inbox, id, '1');
    const { prompts, body } = await model.received('mark: 1');
    expect(prompts).toEqual(['run cd src', TEXT]);
    expect(JSON.stringify(body.system)).toContain('Their prompt\\n\\nOur role');
    await tmux.waitFor('api', 'half a draft');
    expect(await inbox.withdraw('1')).toBe(false);

    await inbox.put('2', 'Sửa "it" $now\nhold\nmark: 2');
    await arrived(inbox, id, '2');
    if (platform === 'linux') await tmux.waitFor('api', 'says: Sửa "it" $now');
  },
);

it('Codex takes a first message in a thread made for it, and none after an interruption', async () => {
  const { agent, cwd, installation, tmux, launch, arrived, model } = await scene('codex');
  await writeFile(
    path.join(installation.homeFolder, 'work.config.toml'),
    '\ufeffmodel = "theirs"\r\ndeveloper_instructions = "Their rules"\r\n',
  );
  const thread = await agent.inbox.createSession(installation, cwd);
  const { id, args, added, inbox } = await launch({ kind: 'resume', id: thread }, ['--profile=work']);
  expect(id).toBe(thread);
  expect(agent.parseArguments(args).flags).toEqual(['--profile=work']);
  expect(parse(await readFile(added.outsideFiles[0], 'utf8'))).toMatchObject({ model: 'theirs' });

  await inbox.put('1', `${TEXT}\nhold`);
  await arrived(inbox, id, '1');
  const { prompts, body } = await model.received('mark: 1');
  expect(prompts).toEqual([`${TEXT}\nhold`]);
  expect(JSON.stringify(body)).toContain('Their rules\\n\\nOur role');

  await tmux.run('send-keys', '-t', 'api', 'Escape');
  await tmux.waitFor('api', 'interrupted');
  await inbox.put('2', 'mark: 2');
  expect([await inbox.withdraw('1'), await inbox.withdraw('2'), await inbox.withdraw('2')]).toEqual([
    false,
    true,
    false,
  ]);
  await expect(
    agent.inbox.open({ ...installation, executable: 'no-such-codex', sessionId: id }).put('3', 'x'),
  ).rejects.toThrow('ENOENT');
});
