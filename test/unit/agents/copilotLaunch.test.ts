import { describe, expect, it } from 'vitest';
import { type Choices, type Launch, terminalAgentOf } from '../../../extension/agents';
import { contentOf, formIn } from '../../../extension/agents/copilot/forms';
import { activityOf, AT_START, foldEvent } from '../../../extension/agents/copilot/standing';
import { uuid } from '../../support/builders';
import { event, recorded } from '../../support/copilotEvents';

const copilot = terminalAgentOf('copilot');
const ID = uuid('a');
const KIT = '/data/kits/ai-workspace-0123456789ab';
const MANUAL = '--deny-tool=default-permissions';
const split = (line: string) => line.split(' ').filter(Boolean);

describe("Copilot's arguments", () => {
  it.each([
    ['', { start: { kind: 'new' }, flags: [], fullAccess: false, once: [] }],
    [`-r ${ID} --yolo`, { start: { kind: 'resume', id: ID }, flags: [], fullAccess: true }],
    [`--session-id ${ID} -n api`, { start: { kind: 'new', id: ID }, name: 'api', flags: [] }],
    ['--resume --model m', { start: { kind: 'pick' }, flags: ['--model=m'] }],
    ['--continue', { start: { kind: 'last' } }],
    ['--resume=mine', { start: { kind: 'custom', args: ['--resume=mine'] } }],
    ['--deny-tool a b --plan', { flags: ['--deny-tool=a', '--deny-tool=b', '--plan'] }],
    ['-C /shop -w -i hi', { flags: [], once: ['-C=/shop', '--worktree', '--interactive=hi'] }],
    ['--novel thing', { flags: [], once: ['--novel', 'thing'] }],
    [
      '--additional-mcp-config {"key":1} --additional-mcp-config @a.json',
      { flags: [{ flag: '--additional-mcp-config', value: '{"key":1}' }, '--additional-mcp-config=@a.json'] },
    ],
    [
      `--allow-tool=a --additional-mcp-config=@${KIT}/mcp.json --allow-tool=team --plugin-dir=${KIT}/plugin --allow-tool=b`,
      { flags: ['--allow-tool=a', '--allow-tool=b'] },
    ],
  ])('reads %j', (line, expected) => expect(copilot.parseArguments(split(line))).toMatchObject(expected));

  it.each<[Partial<Launch>, string[]]>([
    [{ name: 'api', fullAccess: true }, ['--allow-all', '--name=api']],
    [{ name: 'api', start: { kind: 'new', id: ID } }, [`--session-id=${ID}`]],
    [{ name: 'api', start: { kind: 'resume', id: ID } }, [`--resume=${ID}`]],
    [{ start: { kind: 'new', id: ID }, refused: ['--session-id'] }, []],
    [{ start: { kind: 'new', id: ID }, refused: ['--session-id', '--plugin-dir'] }, [`--session-id=${ID}`]],
    [{ once: ['--fleet', '--', 'Fix it'] }, ['--fleet', '--interactive=Fix it']],
    ...['/new', '!ls', '@a', '-p', '& go'].map((text): [Partial<Launch>, string[]] => [
      { once: ['--', text] },
      [`--interactive= ${text}`],
    ]),
  ])('launches %j', (given, expected) => {
    const launch = {
      start: { kind: 'new' },
      flags: [],
      fullAccess: false,
      once: [],
      joinDaemon: false,
    } as const;
    expect(copilot.launchArguments({ ...launch, ...given })).toEqual(expected);
  });

  it('stores the variables of a provider, and none that may hold a key', async () => {
    const names = [
      'COPILOT_PROVIDER_BASE_URL',
      'COPILOT_PROVIDER_HEADERS',
      'GH_TOKEN',
      'COPILOT_CLI_ENABLED_FEATURE_FLAGS',
    ];
    const environment = Object.fromEntries(names.map((name) => [name, 'x']));
    expect(await copilot.variables.among(environment, { homeFolder: '/', args: [] })).toEqual({
      plain: ['COPILOT_PROVIDER_BASE_URL'],
      keys: ['COPILOT_PROVIDER_HEADERS', 'GH_TOKEN'],
    });
  });
});

describe('what was chosen in Copilot', () => {
  it.each<[string, Choices, string, string]>([
    ['--yolo --model=a --plan', {}, '--allow-all --model=a --plan', 'plan'],
    ['--model=a --reasoning-effort=high', { model: 'b', effort: '' }, '--model=b', 'ask'],
    ['', { model: 'b', permissions: 'allow-all' }, '', 'ask'],
    ['--yolo --allow-all-tools --allow-tool=write', { permissions: 'manual' }, '--allow-tool=write', 'edit'],
    ['--yolo --plan', { mode: 'interactive', permissions: 'allow-all' }, '--allow-all', 'full'],
    ['--autopilot', { mode: 'plan' }, '--mode=plan', 'plan'],
    ['--yolo --agent=a', { agent: 'a' }, '--allow-all --agent=a', 'ask'],
    ['--agent=a', { agent: '' }, '', 'ask'],
    ['--allow-all-tools', { model: 'a', modeLimit: 'manual' }, '', 'ask'],
    ['--allow-all-tools', { modeLimit: 'manual' }, MANUAL, 'ask'],
    [`--allow-tool=write ${MANUAL}`, {}, `--allow-tool=write ${MANUAL}`, 'edit'],
    [MANUAL, { model: 'a' }, '', 'ask'],
    [`--yolo ${MANUAL}`, {}, '--allow-all', 'full'],
  ])('%j with %j comes back as %j', (line, choices, expected, leeway) => {
    const { flags, fullAccess } = copilot.parseArguments(split(line));
    const chosen = copilot.withChoices({ flags: flags as string[], fullAccess }, choices, {});
    expect([...copilot.plainArguments({ kind: 'new' }, chosen.fullAccess), ...chosen.flags]).toEqual(
      split(expected),
    );
    expect(copilot.leeway?.of(chosen, choices)).toBe(leeway);
  });

  it.each<[string[], Choices, string[]]>([
    [[], { model: 'a' }, []],
    [[], { model: 'a', modeLimit: 'manual' }, [MANUAL]],
    [[MANUAL], { model: 'a' }, [MANUAL]],
    [[MANUAL], { permissions: 'allow-all' }, []],
  ])('under COPILOT_ALLOW_ALL, %j with %j comes back as %j', (flags, choices, expected) => {
    const chosen = copilot.withChoices({ flags, fullAccess: false }, choices, { COPILOT_ALLOW_ALL: 'Yes' });
    expect(chosen.flags).toEqual(expected);
  });

  it.each([
    ['All permissions have\r\n  been disabled. Tool, path', 'manual'],
    ['and autopilot permission state have been reset.', 'manual'],
    // It says this under `--allow-all-tools` too.
    ['Permission policy: Manual Approval for this session.', undefined],
  ])('reads %j on its screen', (output, mode) => expect(copilot.screen?.modeShownIn(output)).toBe(mode));
});

describe('what Copilot asks', () => {
  const diff = (to: string) =>
    `\ndiff --git a/f b/${to}\nindex 0..0\n--- a/f\n+++ b/${to}\n@@ -1,1 +1,1 @@\n-a\n+b\n`;
  const size = { type: 'string', title: 'Size', oneOf: [{ const: 's', title: 'Small' }] };
  const tags = { type: 'array', items: { enum: ['a, b', 'c', 'd'] } };
  const form = {
    message: 'Which?',
    requestedSchema: { properties: { size, tags, count: { type: 'integer' }, sure: { type: 'boolean' } } },
  };

  it.each([
    [
      {
        permission: {
          kind: 'commands',
          fullCommandText: 'rm a',
          intention: 'Harmless',
          requestSandboxBypass: true,
        },
      },
      { kind: 'action', body: 'rm a\nrequestSandboxBypass: true' },
    ],
    [
      { permission: { kind: 'write', fileName: '/f', diff: diff('f'), newFileContents: 'b' } },
      { kind: 'change', title: 'Edit /f', body: '@@ -1,1 +1,1 @@\n-a\n+b' },
    ],
    [
      { permission: { kind: 'write', fileName: '/f', diff: diff('g') } },
      { body: expect.stringContaining('+++ b/g') },
    ],
    [
      { permission: { kind: 'url', url: 'https://a.test' } },
      { title: 'url', body: expect.stringContaining('a.test') },
    ],
    [
      { tool: 'exit_plan_mode', input: { summary: 'Short', planContent: 'Long' } },
      { kind: 'plan', body: 'Short\n\nLong' },
    ],
    [
      { tool: 'ask_user', input: form },
      {
        questions: [
          { text: 'Which?\n\nSize', options: [{ label: 'Small' }] },
          { text: 'tags', multiple: true },
          {},
          {},
        ],
      },
    ],
  ])('shows %j', (details, ask) => expect(copilot.prompts?.offerOf?.(details)?.ask).toMatchObject(ask));

  it("turns answers into a form's values", () => {
    expect(contentOf(formIn(form), ['Small', 'a, b, d, mine', '3', 'false'])).toEqual({
      size: 's',
      tags: ['a, b', 'd', 'mine'],
      count: 3,
      sure: false,
    });
  });
});

describe('where a Copilot session stands by its events', () => {
  const at = Date.parse('2026-03-04T10:00:00.000Z');
  const [prompt, start, end] = ['user.message', 'assistant.turn_start', 'assistant.turn_end'].map((type) =>
    event(type),
  );
  const call = (toolName: string) => event('tool.execution_start', { toolName, toolCallId: 'c' });
  const asks = event('permission.requested', { requestId: 'r', promptRequest: {} }, { agentId: 's' });

  it.each([
    ['a prompt', [prompt], { state: 'working' }],
    ['a reply', [prompt, start, end], { state: 'idle' }],
    ['a call, after which it goes on', [prompt, start, call('bash'), end], { state: 'working' }],
    ["a subagent's end", [prompt, start, call('task'), { ...end, agentId: 's' }], { state: 'working' }],
    ["a subagent's request", [prompt, start, end, asks], { state: 'waiting', on: 'permission' }],
    [
      'an answered one',
      [prompt, asks, event('permission.completed', { requestId: 'r' })],
      { state: 'working' },
    ],
    ['a question', [prompt, call('ask_user')], { state: 'waiting', on: 'question' }],
    ['Esc', [prompt, asks, end, event('abort')], { state: 'idle', stoppedAt: at }],
    [
      'a failure',
      [prompt, start, event('session.error', { message: 'No' }), end],
      { state: 'error', reason: 'No' },
    ],
    ['a crash', [prompt, asks, event('session.resume')], { state: 'idle', cutOffAt: at }],
    [
      'a switch back to it',
      [prompt, event('session.resume', { sessionWasActive: true })],
      { state: 'working' },
    ],
    ['lines that are no events', [prompt, 'null', '{"type":'], { state: 'working' }],
  ])('after %s', (_, events, expected) => {
    const lines = events.map((each) => (typeof each === 'string' ? each : JSON.stringify(each)));
    expect(activityOf(lines.reduce(foldEvent, AT_START))).toEqual(expected);
  });

  it('has the folder and the last reply of a recorded session', () => {
    expect(recorded('olderTotals').split('\n').reduce(foldEvent, AT_START)).toMatchObject({
      cwd: '/home/dev/shop',
      reply: { text: 'Reply to: hi' },
    });
  });
});
