import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { terminalAgentOf } from '../../../extension/agents';
import { agentCommandOf } from '../../../extension/launch/agentCommand';
import { environmentTypedIn, readProcessLaunch } from '../../../extension/sessions/processLaunch';
import { agentTerminal, scratchFolder } from '../../support/builders';
import { PROJECT_ROOT } from '../../support/project';

function write(file: string, text = '') {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o755 });
  return file;
}

async function startedWith(environment, agent = 'claude', homeFolder = '/none', args = []) {
  const processes = { commandLine: async () => [agent, ...args], environment: async () => environment };
  return (await readProcessLaunch(terminalAgentOf(agent), 1, { at: 5, homeFolder }, processes)).startedWith;
}

function commandOf(fields, launch = {}, userHome = '/home/dev') {
  const terminal = agentTerminal('a', fields);
  return agentCommandOf(
    terminal,
    { start: { kind: 'resume', id: 'a' }, fullAccess: terminal.fullAccess, ...launch },
    { executable: terminal.agent, flags: terminal.flags, aliasFlags: terminal.startedWith?.aliasFlags },
    { userHome, bundleFolder: join(PROJECT_ROOT, 'dist') },
  );
}

/** What the check objects to in a shell with these variables. */
function objections({ check }, env): string {
  const { status, stdout } = spawnSync(check.executable, check.args, { env, encoding: 'utf8' });
  expect(status).toBe(stdout === '' ? 0 : 1);
  return stdout;
}

const GATEWAY = {
  ANTHROPIC_BASE_URL: 'https://gateway-1.eu-west.example:8443/v1/',
  ANTHROPIC_AUTH_TOKEN: 'sesame',
};

describe('endpoint and account', () => {
  it('brings back the variables as spelled, drops the other switches, and stores no key', async () => {
    const saved = await startedWith({
      ...GATEWAY,
      CLAUDE_CONFIG_DIR: '/home/dev/.claude/',
      EDITOR: 'vi',
      AWS_PROFILE: 'x',
    });
    expect(JSON.stringify(saved)).not.toMatch(/sesame|EDITOR|AWS/);
    const command = await commandOf({ startedWith: saved });
    expect(command.env).toEqual({
      ANTHROPIC_BASE_URL: GATEWAY.ANTHROPIC_BASE_URL,
      CLAUDE_CONFIG_DIR: '/home/dev/.claude/',
    });
    expect(command.unset).toEqual(expect.arrayContaining(['ANTHROPIC_API_KEY', 'CLAUDE_CODE_USE_BEDROCK']));
    expect(command.unset).not.toContain('ANTHROPIC_AUTH_TOKEN');
    expect(JSON.stringify(command)).not.toContain('sesame');
  });

  it('goes on with the same key, and objects to a missing or another one', async () => {
    const command = await commandOf({ startedWith: await startedWith(GATEWAY) });
    expect(objections(command, { ANTHROPIC_AUTH_TOKEN: 'sesame' })).toBe('');
    expect(objections(command, {})).toMatch(/ANTHROPIC_AUTH_TOKEN, which this shell lacks.*gateway-1/s);
    expect(objections(command, { ANTHROPIC_AUTH_TOKEN: 'other' })).toContain('another ANTHROPIC_AUTH_TOKEN');
  });

  it('needs no check for a launch that had no key', async () => {
    expect(await commandOf({ startedWith: await startedWith({ HOME: '/' }) })).toMatchObject({
      env: {},
      unset: expect.arrayContaining(['ANTHROPIC_BASE_URL', 'CLAUDE_CONFIG_DIR']),
      check: undefined,
    });
  });

  it.each([
    'https://me:sesame@gateway.example',
    'https://gateway.example/?key=sesame',
    'https://gateway.example/v1/sk-0123456789abcdefghij/anthropic',
  ])('takes %s for a key', async (url) => {
    const saved = await startedWith({ ANTHROPIC_BASE_URL: url });
    expect([saved.variables, Object.keys(saved.keys)]).toEqual([{}, ['ANTHROPIC_BASE_URL']]);
  });

  it("counts a cloud's variables where it is the provider", async () => {
    const variables = { CLAUDE_CODE_USE_BEDROCK: '1', AWS_PROFILE: 'work', AWS_REGION: 'eu-west-1' };
    const saved = await startedWith({ ...variables, AWS_BEARER_TOKEN_BEDROCK: 'sesame' });
    expect([saved.variables, Object.keys(saved.keys)]).toEqual([variables, ['AWS_BEARER_TOKEN_BEDROCK']]);
  });

  it("finds the key that a Codex provider's config names", async () => {
    const home = scratchFolder();
    write(join(home, 'work.config.toml'), '[model_providers.x]\nenv_key = "X_KEY"\n');
    const saved = await startedWith({ X_KEY: 'sesame', Y_KEY: 'y' }, 'codex', home, ['-p', 'work']);
    expect(Object.keys(saved.keys)).toEqual(['X_KEY']);
  });

  it('sets no other variable that a file names', async () => {
    const { env } = await commandOf({ startedWith: { at: 0, variables: { NODE_OPTIONS: '-r /tmp/x' } } });
    expect(env).toEqual({});
  });

  it('reads the typed line where the system shows no environment', async () => {
    const line = `$env:ANTHROPIC_BASE_URL = 'https://gateway.example'; $env:ANTHROPIC_API_KEY = $key; claude`;
    const typed = await environmentTypedIn(line, terminalAgentOf('claude'), '/none', []);
    const command = await commandOf({ startedWith: { at: 0, ...typed } });
    expect([command.env, command.unset]).toEqual([
      { ANTHROPIC_BASE_URL: 'https://gateway.example' },
      undefined,
    ]);
    expect(objections(command, { ANTHROPIC_API_KEY: 'any' })).toContain(
      'ANTHROPIC_API_KEY that is not known',
    );
  });

  it('goes by the transcript for a launch that was never seen', async () => {
    const home = scratchFolder();
    const command = await commandOf({}, { provider: 'customEndpoint' }, home);
    expect(objections(command, {})).toContain('ANTHROPIC_BASE_URL, which this shell lacks');
    expect(objections(command, GATEWAY)).toBe('');
    write(join(home, '.claude', 'settings.json'), JSON.stringify({ env: GATEWAY }));
    expect((await commandOf({}, { provider: 'customEndpoint' }, home)).check).toBeUndefined();
  });

  it('objects to a flag whose value is lost', async () => {
    const command = await commandOf({ startedWith: { at: 0, lostFlags: ['--disallowedTools'] } });
    expect(objections(command, {})).toContain('--disallowedTools, whose value is not known');
  });
});

it('keeps the meaning of a relative path when the conversation has moved', async () => {
  const folder = scratchFolder();
  write(join(folder, 'local.json'));
  const flags = ['--mcp-config=local.json', '--model=local.json'];
  const flagsIn = async (cwd: string) =>
    (await commandOf({ cwd, flags, startedWith: { at: 0, folder } })).flags;
  expect(await flagsIn(folder)).toEqual(flags);
  expect(await flagsIn(scratchFolder())).toEqual([
    `--mcp-config=${join(folder, 'local.json')}`,
    ...flags.slice(1),
  ]);
});

it('leaves out a flag whose file has gone, and says so', async () => {
  const fields = { cwd: scratchFolder(), flags: ['--settings=/gone/x.json', '--verbose'] };
  const command = await commandOf(fields);
  expect(command.flags).toEqual(['--verbose']);
  expect(objections(command, {})).toContain('--settings=/gone/x.json, whose file is gone');
  expect((await commandOf(fields, { start: { kind: 'new' } })).flags).toEqual(fields.flags);
});

it("goes past an alias that gives Codex full access by its config, and keeps the alias's endpoint", async () => {
  const program = write(join(scratchFolder(), 'codex'));
  vi.stubEnv('PATH', dirname(program));
  const aliasFlags = ['--config=sandbox_mode=danger-full-access', '--config=openai_base_url=http://gateway'];
  const choices = { sandbox: 'workspace-write', approval: 'on-request' };
  expect(
    await commandOf({ agent: 'codex', startedWith: { at: 0, aliasFlags } }, { choices }).finally(
      vi.unstubAllEnvs,
    ),
  ).toMatchObject({
    executable: program,
    flags: [aliasFlags[1], '--sandbox=workspace-write', '--ask-for-approval=on-request'],
  });
});

describe('an alias', () => {
  const BYPASS = '--dangerously-skip-permissions';

  it.each([
    [
      { aliasFlags: [BYPASS] },
      { mode: 'bypassPermissions' },
      false,
      { flags: [], fullAccess: false, hasFullAccess: true },
    ],
    [
      { aliasFlags: [BYPASS, '--verbose'] },
      { mode: 'plan' },
      true,
      { flags: ['--verbose', '--permission-mode=plan'], hasFullAccess: false },
    ],
    [{ aliasFlags: ['--model=opus'] }, { model: 'claude-opus-5-6' }, false, { flags: [] }],
    [{ aliasFlags: ['--model=opus'] }, { pickedModel: 'haiku' }, true, { flags: ['--model=haiku'] }],
    [{ aliasMayGiveFullAccess: true }, { mode: 'plan' }, true, { flags: ['--permission-mode=plan'] }],
  ])('%j and %j: gone past: %s', async (saved, choices, isPassed, expected) => {
    const program = write(join(scratchFolder(), 'claude'));
    vi.stubEnv('PATH', dirname(program));
    const command = await commandOf({ startedWith: { at: 0, ...saved } }, { choices }).finally(
      vi.unstubAllEnvs,
    );
    expect(command).toMatchObject({ ...expected, executable: isPassed ? program : 'claude' });
  });
});
