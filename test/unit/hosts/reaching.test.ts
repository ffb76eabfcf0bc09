import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { withoutHost } from '../../../extension/cli/hosts/forward';
import { backOffMs, mayHurry } from '../../../extension/hosts/backOff';
import { greetingIn } from '../../../extension/hosts/greeting';
import { authorityOf, HostName } from '../../../extension/hosts/names';
import { problemOfEnd } from '../../../extension/hosts/problems';
import { namesInSshConfig } from '../../../extension/hosts/sshConfig';
import { intoWsl } from '../../../extension/hosts/transport/wsl';
import { scratchFolder } from '../../support/builders';

it.each([
  [' build ', 'build'],
  ['me@10.0.0.7', 'me@10.0.0.7'],
  ['me@corp.example@gate', 'me@corp.example@gate'],
  ['fe80::1', 'fe80::1'],
  ['WSL: Ubuntu-22.04', 'wsl:Ubuntu-22.04'],
  ...['', '-oProxyCommand=x', 'me@-x', 'a b', 'a;b', '$(a)', 'build:22', 'wsl:', 'wsl:-d', '*'].map(
    (typed) => [typed, undefined],
  ),
])('the host %j is %j', (typed, name) => {
  expect(HostName.safeParse(typed).data).toBe(name);
});

it.each([
  ['me@build', 'ssh-remote+me@build'],
  ['wsl:Ubuntu', 'wsl+Ubuntu'],
  ['DevBox', 'ssh-remote+7b22686f73744e616d65223a22446576426f78227d'],
])('the editor calls %s %s', (host, authority) => {
  expect(authorityOf(host)).toBe(authority);
});

it('finds the names in an ssh config as users write it, and in what it includes', async () => {
  const home = scratchFolder();
  const files = {
    config:
      '\ufeffInclude conf.d/*.conf "~/more hosts" missing\r\nHOST=build  ci # two\r\n  HostName 10.0.0.7\r\nHost *.lan !old "quoted"\r\n#Host off\r\n',
    'conf.d/b.conf': 'Host second\nInclude config',
    'conf.d/a.conf': '\thost first build',
    'conf.d/a.conf.bak': 'Host backup',
    '../more hosts': Buffer.from('\ufeffHost wide', 'utf16le'),
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, '.ssh', name)), { recursive: true });
    writeFileSync(join(home, '.ssh', name), text);
  }
  expect(await namesInSshConfig(home)).toEqual(['first', 'build', 'second', 'wide', 'ci', 'quoted']);
  expect(await namesInSshConfig(scratchFolder())).toEqual([]);
});

it.each([
  [255, 'ssh: connect to host build port 22: No route to host\r\n', 'unreachable', 'No route to host'],
  [
    255,
    'channel 0: open failed: connect failed\r\nConnection closed by UNKNOWN port 65535\r\n',
    'unreachable',
    'open failed',
  ],
  [
    255,
    'Host key verification failed.\r\nConnection closed by UNKNOWN port 65535\r\n',
    'refused',
    'not known yet',
  ],
  [255, 'me@build: Permission denied (publickey,password).\r\n', 'refused', 'no password is asked for'],
  [2, "error: unknown command 'serve'\n", 'lacking', 'Update it there'],
  [127, '\u001b[31mexec: node: not found\n', 'lacking', 'does not run on build. \ufffd[31mexec'],
])('an end with %i and %j is explained', (code, stderr, kind, words) => {
  expect(problemOfEnd('build', code, stderr)).toMatchObject({
    kind,
    message: expect.stringContaining(words),
  });
});

it.each([
  ['AI-WORKSPACE missing', 'has no Node'],
  ['AI-WORKSPACE missing v20.14.0', 'has Node 20.14. Install Node 20.15'],
  ['AI-WORKSPACE missing v22.1.0', 'does not have the ai-workspace command'],
  ['AI-WORKSPACE {"protocol":0,"version":"0.0.9"}', 'Update it there. Its version is 0.0.9.'],
  ['AI-WORKSPACE {"protocol":99,"version":"3.0.0","else":1}', 'Update it on this machine'],
  ['AI-WORKSPACE {', 'cannot be read'],
])('the first line %j says: %s', (line, words) => {
  expect(greetingIn(line, 'build')).toMatchObject({ message: expect.stringContaining(words) });
});

it('waits longer after each failure, and long after one that only the user can mend', () => {
  const seconds = (host, kind) =>
    [1, 2, 3, 7, 5000].map((failures) => backOffMs(host, kind, failures, 0) / 1000);
  expect(seconds('build', 'unreachable')).toEqual([1, 2, 4, 60, 60]);
  expect(seconds('wsl:Ubuntu', 'unreachable')).toEqual([10, 20, 40, 60, 60]);
  expect(seconds('build', 'refused')).toEqual([900, 900, 900, 900, 900]);
});

it('runs something only in a WSL distribution that is running', async () => {
  const asked: string[] = [];
  const wslWith = (running: string) => async (args: readonly string[]) => {
    asked.push(args[0]);
    if (args.includes('--running') && running === '') throw new Error('Command failed');
    return Buffer.from(args.includes('--running') ? running : 'Ubuntu\r\nDebian\r\n', 'utf16le');
  };
  const programIn = (name: string, running: string) =>
    intoWsl(name, wslWith(running)).programFor(['sh', '-c', 'a "b"'], 'pipe');
  expect((await programIn('ubuntu', 'Ubuntu\r\n')).args).toEqual([
    '--distribution',
    'ubuntu',
    '--cd',
    '~',
    '--exec',
    'sh',
    '-c',
    'a "b"',
  ]);
  await expect(programIn('Debian', 'Ubuntu\r\n')).rejects.toThrow('Debian is stopped');
  await expect(programIn('Debian', '')).rejects.toThrow('Debian is stopped');
  await expect(programIn('Arch', 'Ubuntu\r\n')).rejects.toThrow('no WSL distribution Arch');
  expect(new Set(asked)).toEqual(new Set(['--list']));
});

it.each([
  ['--host build sessions --all', 'sessions --all'],
  ['send api hi --host=build --json', 'send api hi --json'],
  ['new x --host build -- --host inner', 'new x -- --host inner'],
])('%j runs there as %j', (typed, forwarded) => {
  expect(withoutHost(typed.split(' ')).join(' ')).toBe(forwarded);
});

it('going back to the editor does not wake a distribution that is being shut down', () => {
  expect([mayHurry('wsl:Ubuntu', 2000), mayHurry('wsl:Ubuntu', 10_000), mayHurry('build', 0)]).toEqual([
    false,
    true,
    true,
  ]);
});
