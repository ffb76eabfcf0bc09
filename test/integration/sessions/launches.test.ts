import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { terminalAgentOf } from '../../../extension/agents';
import { PastLaunches } from '../../../extension/sessions/pastLaunches';
import { readProcessLaunch } from '../../../extension/sessions/processLaunch';
import { PrivateValues } from '../../../extension/workspaces/privateValues';
import { scratchFolder } from '../../support/builders';

const EXTRAS = 'Application Support/kits/ai-workspace-0123456789ab';
const PLUGIN = 'Application Support/programs/ai-workspace-launch-plugin';

it.each([
  ['--model opus fix the bug', ['--model=opus'], undefined],
  ['--mcp-config my files/m.json --verbose', ['--mcp-config=my files/m.json', '--verbose'], undefined],
  ['--settings=my files/m.json fix the bug', ['--settings=my files/m.json'], undefined],
  [`--plugin-dir=${EXTRAS} --plugin-dir=${PLUGIN} --verbose -- a prompt`, ['--verbose'], undefined],
  [
    '--settings {"a": "b --c"} --verbose',
    [{ flag: '--settings', value: '{"a": "b --c"}', pass: 'path' }, '--verbose'],
    undefined,
  ],
  ['--allowedTools Edit --verbose', ['--allowedTools=Edit', '--verbose'], undefined],
  ['--disallowedTools Bash(git push:*) --verbose', ['--verbose'], ['--disallowedTools']],
  ['--disallowedTools Bash(rm -rf:*) --verbose', [], ['--disallowedTools']],
  ['--append-system-prompt be brief --verbose', ['--verbose'], ['--append-system-prompt']],
  ['--add-dir no such/folder', [], ['--add-dir']],
  ['--name my session --verbose', ['--verbose'], undefined],
])('as macOS lists it, "%s" has the flags %j and loses %j', async (line, flags, lostFlags) => {
  const folder = scratchFolder();
  for (const path of ['my files', EXTRAS, PLUGIN]) mkdirSync(join(folder, path), { recursive: true });
  writeFileSync(join(folder, 'my files', 'm.json'), '');
  const processes = {
    cutsArguments: true,
    commandLine: async () => ['claude', ...line.split(' ')],
    environment: async () => ({ PWD: folder }),
  };
  const { invocation, startedWith } = await readProcessLaunch(
    terminalAgentOf('claude'),
    1,
    { at: 0, homeFolder: '/' },
    processes,
  );
  expect([invocation.flags, startedWith.lostFlags]).toEqual([flags, lostFlags]);
});

const launch = (...args: string[]) => ({
  invocation: terminalAgentOf('claude').parseArguments(args),
  startedWith: { at: 1 },
});

it('remembers a past launch without its private values, and names those that matter', async () => {
  const home = scratchFolder();
  const past = new PastLaunches(home);
  await past.save(
    'claude',
    'a',
    launch('--model=opus', '--mcp-config={"k":"sesame"}', '--settings={"env":{"K":"sesame"}}'),
  );
  expect(await past.find('claude', 'a')).toMatchObject({
    flags: ['--model=opus'],
    startedWith: { lostFlags: ['--settings'] },
  });
  expect(readFileSync(join(home, 'launches', 'claude-a.json'), 'utf8')).not.toContain('sesame');
  expect(await past.find('codex', 'a')).toBeUndefined();
});

it('keeps the mode that was shown when a launch is saved again', async () => {
  const past = new PastLaunches(scratchFolder());
  await past.save('claude', 'a', launch(), '/shop');
  await past.saveShownMode('claude', 'a', { value: 'plan', at: 2 });
  await past.save('claude', 'a', launch(), '/api');
  expect(await past.find('claude', 'a')).toMatchObject({
    folder: { value: '/api' },
    shownMode: { value: 'plan' },
  });
});

it('keeps no private file alive', async () => {
  const home = scratchFolder();
  const values = new PrivateValues(home);
  const restored = await values.reveal(
    await values.conceal(launch('--settings={"env":{}}').invocation.flags),
  );
  const past = new PastLaunches(home);
  await past.save('claude', 'a', launch(...restored));
  expect(await past.find('claude', 'a')).toMatchObject({
    flags: [],
    startedWith: { lostFlags: ['--settings'] },
  });
});

it('forgets the oldest launches past the limit', async () => {
  const home = scratchFolder();
  const past = new PastLaunches(home);
  for (let index = 0; index < 11; index++) {
    await past.save('claude', String(index), launch());
    utimesSync(join(home, 'launches', `claude-${index}.json`), index, index);
  }
  await past.removeOldest(11);
  expect(readdirSync(join(home, 'launches'))).toHaveLength(11);
  await past.removeOldest(10);
  expect([await past.find('claude', '1'), await past.find('claude', '2')]).toEqual([
    undefined,
    expect.anything(),
  ]);
});
