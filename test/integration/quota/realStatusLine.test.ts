// The real Claude runs bare and as we launch it, and both must show the same line.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { modeShownIn } from '../../../extension/agents/claude/choices';
import { noticeShownIn } from '../../../extension/agents/claude/screen';
import { LaunchFiles } from '../../../extension/launch/launchFiles';
import { agentTerminal } from '../../support/builders';
import { fakeSettings } from '../../support/fakes/ports';
import { Machine } from '../../support/machine/machine';
import { manageClaude } from '../../support/machine/managedSettings';
import { Tmux } from '../../support/machine/tmux';
import { PROJECT_ROOT } from '../../support/project';
import type { AgentAge } from '../../support/setup/agents';
import { AGES, say } from '../mcp/realAgents';

const [USER, SHARED, LOCAL] = [
  '../.claude/settings.json',
  '.claude/settings.json',
  '.claude/settings.local.json',
];
const BOTH = ['bare', 'ours'];

function line(word: string, keys = {}, others = {}): string {
  const command = `touch ~/ran-${word}; echo "<${word}> \${PWD##*/} $0"`;
  return JSON.stringify({ statusLine: { type: 'command', command, ...keys }, ...others }, undefined, 1);
}

interface Case {
  /** From the repository's top. */
  readonly files: Record<string, string>;
  readonly cwd?: string;
  readonly flags?: string[];
  /** As a wrapper that we cannot see would add them. */
  readonly unseen?: string[];
  readonly env?: string[];
  readonly managed?: object;
}

async function start(
  age: AgentAge,
  { files, cwd = '.', flags = [], unseen = [], env = [], managed }: Case,
  names = BOTH,
) {
  const machine = await Machine.create({ agents: age });
  onTestFinished(() => machine.dispose());
  const shop = await machine.addProject('shop', { branch: 'main' });
  const folder = join(shop, cwd);
  if (cwd === 'tree') await machine.run('git', ['worktree', 'add', 'tree'], shop);
  if (cwd === '../notes') await machine.run('git', ['init']).then(() => machine.addProject('notes'));
  await machine.addClaudeConfig('work');
  mkdirSync(folder, { recursive: true });
  const save = (name: string, text: string) => {
    mkdirSync(dirname(join(shop, name)), { recursive: true });
    writeFileSync(join(shop, name), text);
  };
  for (const [name, text] of Object.entries(files)) save(name, text);
  if (managed) await manageClaude(machine, { 'managed-settings.json': managed });

  const dataFolder = join(machine.home, '.ai-workspace');
  const launchFiles = new LaunchFiles({
    ...{ editorId: undefined, userHome: machine.home, platform: process.platform },
    ...{ dataFolder, bundleFolder: join(PROJECT_ROOT, 'dist'), settings: fakeSettings() },
  });
  const ours = await launchFiles.write(
    agentTerminal('one', { agent: 'claude', cwd: folder }),
    undefined,
    flags,
  );
  const tmux = await Tmux.start(machine);
  for (const name of names)
    await tmux.open(name, folder, [
      ...env.map((each) => each.replace('~', machine.home)),
      'claude',
      ...unseen,
      ...(name === 'ours' ? ours.flags : flags),
    ]);
  const each = (step: (name: string) => Promise<unknown>) => Promise.all(names.map(step));
  return {
    ...{ shop, tmux, save, each },
    shows: (text: string) => each((name) => tmux.waitFor(name, text)),
    ran: () => readdirSync(machine.home).filter((name) => name.startsWith('ran-')),
    oursRan: () =>
      existsSync(join(dataFolder, 'kits', readdirSync(join(dataFolder, 'kits'))[0], 'status-line.last')),
  };
}

const all = { [USER]: line('user'), [SHARED]: line('shared'), [LOCAL]: line('local') };
const SHOWN: [string, Case, string][] = [
  [
    'the local one wins, with the padding of the user',
    { files: { ...all, [USER]: line('user', { padding: 3 }) } },
    '\n     <local> shop /bin/sh',
  ],
  [
    "a subfolder has not the top's shared one",
    { files: { [USER]: line('user'), [SHARED]: line('shared') }, cwd: 'api' },
    '<user> api',
  ],
  [
    "a subfolder has the top's local one",
    { files: { ...all, [`api/${LOCAL}`]: line('api') }, cwd: 'api' },
    '<local> api',
  ],
  [
    "a worktree has the main checkout's local one",
    { files: { ...all, [`tree/${LOCAL}`]: line('tree') }, cwd: 'tree' },
    '<local> tree',
  ],
  [
    'a worktree has its own shared one',
    { files: { [SHARED]: line('shared'), [`tree/${SHARED}`]: line('tree') }, cwd: 'tree' },
    '<tree> tree',
  ],
  [
    'a home that is a repository lends none',
    { files: { [USER]: line('user'), [`../${LOCAL}`]: line('home') }, cwd: '../notes' },
    '<user> notes',
  ],
  [
    '--setting-sources leaves one out',
    { files: all, flags: ['--setting-sources=project,user'] },
    '<shared> shop',
  ],
  [
    'CLAUDE_CONFIG_DIR names the folder',
    {
      files: { [USER]: line('user'), '../work/settings.json': line('work') },
      env: ['CLAUDE_CONFIG_DIR=~/work'],
    },
    '<work> shop',
  ],
  [
    'a BOM and CRLF are read',
    { files: { [SHARED]: `\uFEFF${line('shared').replaceAll('\n', '\r\n')}` } },
    '<shared> shop',
  ],
  [
    "the user's --settings stay",
    { files: { ...all, 'own.json': line('flag') }, flags: ['--settings=own.json'] },
    '<flag> shop',
  ],
  ['a managed one wins', { files: all, managed: JSON.parse(line('managed')) }, '<managed> shop'],
];

const project = { [SHARED]: line('shared') };
const NEVER_RUN: [string, Case, string?][] = [
  ['an untrusted folder', { files: { [`../other/${SHARED}`]: line('other') }, cwd: '../other' }, 'trust'],
  ['disableAllHooks', { files: { ...project, [USER]: '{"disableAllHooks":true}' } }],
  ['allowManagedHooksOnly', { files: project, managed: { allowManagedHooksOnly: true } }],
  ['--safe-mode', { files: project, unseen: ['--safe-mode'] }],
  ["a wrapper's --setting-sources", { files: project, unseen: ['--setting-sources', 'user'] }],
];
const RESTRICTED: typeof NEVER_RUN = [
  ['--restricted', { files: project, flags: ['--restricted'] }],
  ["a wrapper's --restricted", { files: project, unseen: ['--restricted'] }],
  ['CLAUDE_CODE_RESTRICTED', { files: project, env: ['CLAUDE_CODE_RESTRICTED=1'] }],
];

describe.each(AGES)('in the %s Claude', (age) => {
  it.each(SHOWN)('%s', async (_, given, expected) => {
    const { shows, ran } = await start(age, given);
    await shows(expected);
    expect(ran()).toHaveLength(1);
  });

  it.each([...NEVER_RUN, ...(age === 'current' ? RESTRICTED : [])])(
    "a project's command does not run with %s",
    async (_, given, ready) => {
      const { shows, ran } = await start(age, given);
      await shows(ready ?? 'mode on');
      // It would have run with the first frame.
      await setTimeout(1500);
      expect(ran()).toEqual([]);
    },
  );

  it('--bare shows what it does without us', async () => {
    const { shows } = await start(age, { files: project, flags: ['--bare'] });
    await shows('<shared> shop');
  });

  it("a wrapper's --settings that ours has replaced is told of", async () => {
    const { shows } = await start(age, { files: {}, unseen: ['--settings', '{}'] }, ['ours']);
    await shows("replaced your wrapper's --settings");
  });

  it('the mode is still read from the screen, and so is a dialog', async () => {
    const { shows, shop, tmux } = await start(age, { files: {} }, ['ours']);
    await shows('manual mode on');
    const output = join(shop, 'output');
    writeFileSync(output, '');
    await tmux.run('pipe-pane', '-t', 'ours', `cat >> ${output}`);
    for (const mode of ['acceptEdits', 'plan', 'default']) {
      await tmux.run('send-keys', '-t', 'ours', 'BTab');
      await expect.poll(() => modeShownIn(readFileSync(output, 'utf8')), { timeout: 20_000 }).toBe(mode);
    }
    const untrusted = await start(age, { files: {}, cwd: '../other' }, ['ours']);
    await untrusted.shows('to confirm');
    expect(noticeShownIn(await untrusted.tmux.run('capture-pane', '-p', '-t', 'ours'))).toBe('dialog');
  });

  it('additions, edits, broken files and removals are followed', async () => {
    const { shows, save, shop, tmux, each, oursRan } = await start(age, {
      files: { [USER]: line('user', { refreshInterval: 1 }), [SHARED]: '{}' },
    });
    await shows('<user>');
    expect(oursRan()).toBe(true);
    for (const [name, text, expected] of [
      [SHARED, line('shared'), '<shared>'],
      [LOCAL, line('local'), '<local>'],
      [LOCAL, line('edited'), '<edited>'],
      [LOCAL, '{', '<shared>'],
    ]) {
      save(name, text);
      await shows(expected);
    }
    rmSync(join(shop, SHARED));
    await shows('<user>');
    await each((name) => say(tmux, name, 'hi'));
    await shows('echo: hi');
  });
});

it('the settings are those of the folder that Claude has moved to', async () => {
  const files = {
    [SHARED]: line('shared', { refreshInterval: 1 }),
    [`api/${SHARED}`]: line('api', { refreshInterval: 1 }),
  };
  const { shows, each, tmux } = await start('current', { files });
  await shows('<shared>');
  await each((name) => say(tmux, name, '/cd api'));
  await shows('<api> api');
});
