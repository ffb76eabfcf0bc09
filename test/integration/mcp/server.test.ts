import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, it, onTestFinished } from 'vitest';
import { serverIn, standbyIn } from '../../../extension/launch/plugin';
import { VERSIONS } from '../../../extension/mcp/protocol';
import { operations } from '../../../extension/threads/operations';
import { scratchFolder } from '../../support/builders';
import { commandLineOf, untilEnded } from '../../support/machine/processes';
import { PROJECT_ROOT } from '../../support/project';

const bundleFolder = join(PROJECT_ROOT, 'dist');
const FIRST_TOOLS = ['list', 'create', 'resume', 'set_workspace', 'init'];
const EVERY_TOOL = Object.keys(operations).map((name) => name.replaceAll('-', '_'));

const asShell =
  (shell: string, ...flags: string[]): typeof standbyIn =>
  (...given) => {
    const { args, env } = standbyIn(...given);
    return { executable: shell, args: [...flags, ...args], env };
  };
/** macOS's `sh` is bash. */
const FRONTS = { node: serverIn, sh: standbyIn, bash: asShell('bash', '--posix') };

function scene(
  front: typeof standbyIn,
  sets: string[],
  { folder = 'shop', runtime = process.execPath } = {},
) {
  const home = scratchFolder();
  const cwd = join(home, folder);
  mkdirSync(cwd, { recursive: true });
  const source = { bundleFolder, dataFolder: join(home, 'data'), runtime };
  const { executable: command, args, env: own } = front(source, join(bundleFolder, 'plugin'), sets);
  const env = { ...own, HOME: home, LANG: 'C.UTF-8', PATH: `${join(home, 'bin')}:/usr/bin:/bin` };

  async function connect(options = {}, variables = {}) {
    const client = new Client({ name: 'test', version: '1' }, options);
    const transport = new StdioClientTransport({ command, args, cwd, env: { ...env, ...variables } });
    await client.connect(transport);
    onTestFinished(() => client.close());
    const names = async () => (await client.listTools()).tools.map(({ name }) => name);
    return { client, names, pid: transport.pid };
  }
  function exchange(...messages: object[]) {
    const input = messages.map((message) => `${JSON.stringify(message)}\n`).join('');
    const { stdout } = spawnSync(command, args, { cwd, env, input, encoding: 'utf8' });
    return stdout.match(/.+/g).map((line) => JSON.parse(line));
  }
  return { home, cwd, connect, exchange };
}

describe.each(Object.entries(FRONTS))('behind %s', (name, front) => {
  it.each([{}, { versionNegotiation: { mode: 'auto' } }])('greets a client with %j', async (options) => {
    const { client, names, pid } = await scene(front, ['threads', 'worker']).connect(options);
    expect(client.getNegotiatedProtocolVersion()).toBe(VERSIONS[0]);
    expect(await names()).toEqual([...EVERY_TOOL, 'report_done']);
    await client.ping();
    expect(await commandLineOf(pid)).toContain(name === 'node' ? 'thread-server.cjs' : 'standby-server.sh');
    await client.close();
    await untilEnded([pid]);
  });

  it.each([...VERSIONS, '2099-01-01'])('answers a greeting of %s, whatever its shape', (protocolVersion) => {
    const [method, params] = ['initialize', { protocolVersion, clientInfo: { id: 7, method: 'ping' } }];
    const result = {
      protocolVersion: VERSIONS.includes(protocolVersion) ? protocolVersion : VERSIONS[0],
      capabilities: { tools: { listChanged: true } },
      serverInfo: { name: 'ai-workspace', version: '1' },
    };
    const greetings = [
      { jsonrpc: '2.0', id: 0, method, params },
      { method, params, jsonrpc: '2.0', id: 12 },
      { method, jsonrpc: '2.0', id: 'a-1', params },
      { jsonrpc: '2.0', id: 'a,"b}', method, params },
      { params, id: -1, method, jsonrpc: '2.0' },
    ];
    expect(scene(front, ['threads']).exchange(...greetings)).toEqual(
      greetings.map(({ id }) => ({ jsonrpc: '2.0', id, result })),
    );
  });

  it.each([1, 150])(
    'passes a first call on as it is, and those right behind it (%i times the text)',
    async (times) => {
      const { cwd, connect } = scene(front, ['threads']);
      mkdirSync(join(cwd, 'threads'));
      const everyByte = Array.from({ length: 64 }, (_, index) => String.fromCodePoint(0x100 + index)).join(
        '',
      );
      const problem = `$(touch made) \`touch made\` $HOME \\n \\ %s * ' " ${everyByte} 😀.`.repeat(times);
      const { client } = await connect();
      const answers = await Promise.all([
        client.callTool({ name: 'create', arguments: { name: 'first', problem } }),
        client.callTool({ name: 'create', arguments: { name: 'second' } }),
      ]);
      expect(answers).toMatchObject([{ isError: false }, { isError: false }]);
      expect(readFileSync(join(cwd, 'threads/first/README.md'), 'utf8')).toContain(problem);
      expect(readdirSync(cwd)).toEqual(['threads']);
    },
  );

  it('lists the tools that lead to a first thread, and all after a call', async () => {
    const { client, names } = await scene(front, ['first-thread']).connect();
    expect(await names()).toEqual(FIRST_TOOLS);
    let announced: string[];
    client.setNotificationHandler('notifications/tools/list_changed', async () => {
      announced = await names();
    });
    await client.callTool({ name: 'init' });
    expect(announced).toEqual(EVERY_TOOL);
  });

  it.each([
    ['shop', 'shop/threads/a/README.md', '', EVERY_TOOL],
    ['shop/threads/a', 'shop/threads/a/README.md', '', EVERY_TOOL],
    ['shop', 'data/threads/memory.json', '{"defaultWorkspace":"/notes"}', EVERY_TOOL],
    ['shop', '.config/ai-workspace/config.json', '{}', EVERY_TOOL],
    ['shop', 'data/threads/memory.json', '{"engagements":[]}', FIRST_TOOLS],
    ['shop', 'other/threads/a/README.md', '', FIRST_TOOLS],
  ])('tells in %s whether %s, holding %j, may give it threads', async (folder, file, text, tools) => {
    const { home, connect } = scene(front, ['first-thread'], { folder });
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), text);
    expect(await (await connect()).names()).toEqual(tools);
  });
});

it('turns to the Node on PATH when the runtime has gone', async () => {
  const { home, connect } = scene(standbyIn, ['threads'], { runtime: '/gone/node' });
  mkdirSync(join(home, 'bin'));
  symlinkSync(process.execPath, join(home, 'bin', 'node'));
  expect(await (await connect()).client.callTool({ name: 'init' })).toMatchObject({ isError: false });
});

it('is started without a shell on Windows', () => {
  const source = { bundleFolder, dataFolder: 'data', runtime: 'Code.exe', platform: 'win32' } as const;
  expect(standbyIn(source, 'copy', ['threads'])).toMatchObject({
    executable: 'Code.exe',
    args: [join('copy', 'thread-server.cjs'), 'threads'],
  });
});

it('ends with its agent, though a call still waits for a window', async () => {
  const identity = { AI_WORKSPACE_TERMINAL: 'api', AI_WORKSPACE_TOKEN: 'token' };
  const { executable, args, env } = serverIn(
    { bundleFolder, dataFolder: scratchFolder(), runtime: process.execPath },
    join(bundleFolder, 'plugin'),
    ['orchestrator'],
  );
  const call = { id: 1, method: 'tools/call', params: { name: 'wait', _meta: { progressToken: 1 } } };
  const options = { env: { ...env, ...identity }, input: `${JSON.stringify(call)}\n`, timeout: 20_000 };
  expect(spawnSync(executable, args, { ...options, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });
});
