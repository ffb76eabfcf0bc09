import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readStoredConversation as readClaude } from '../../../extension/agents/claude/storedConversation';
import { foldRollout } from '../../../extension/agents/codex/rollout';
import { readStoredConversation as readCodex } from '../../../extension/agents/codex/threadSettings';
import { scratchFolder } from '../../support/builders';

const time = (second: number) => new Date(second * 1000).toISOString();

function fileOf(records: object[]): string {
  const file = join(scratchFolder(), 'transcript.jsonl');
  writeFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  return file;
}

const valuesOf = ({ choices = {} }) =>
  Object.fromEntries(
    Object.entries(choices).flatMap(([name, choice]) =>
      choice && name !== 'lastMode' ? [[name, choice.value]] : [],
    ),
  );

describe('Claude', () => {
  const user = (second: number, content, more = {}) => ({
    type: 'user',
    timestamp: time(second),
    message: { content },
    ...more,
  });
  const reply = (second: number, model: string) => ({
    type: 'assistant',
    timestamp: time(second),
    effort: 'high',
    message: { model, content: [] },
  });
  const command = (second: number, name: string, args: string, output: string) => [
    user(
      second,
      `<command-name>/${name}</command-name>\n <command-message>${name}</command-message>\n <command-args>${args}</command-args>`,
    ),
    user(second, `<local-command-stdout>${output}</local-command-stdout>`),
  ];
  const turn = [user(1, 'hello', { permissionMode: 'acceptEdits' }), reply(2, 'claude-sonnet-5-6')];
  const first = { mode: 'acceptEdits', replyMode: 'acceptEdits', model: 'claude-sonnet-5-6', effort: 'high' };

  it.each([
    ['one turn', [], {}],
    ['a later prompt', [user(3, 'more', { permissionMode: 'plan' })], { mode: 'plan' }],
    ['/plan', command(3, 'plan', '', 'Turned on plan mode'), { mode: 'plan' }],
    [
      'plan mode entered by the model',
      [{ type: 'attachment', timestamp: time(3), attachment: { type: 'plan_mode' } }],
      { mode: 'plan' },
    ],
    [
      '/model with a name',
      command(3, 'model', 'glm-5', 'Set model to `glm-5` and saved as your default'),
      { pickedModel: 'glm-5', model: undefined },
    ],
    [
      '/model with an alias',
      command(3, 'model', 'haiku', 'Set model to `Haiku 5.5`'),
      { pickedModel: 'haiku', model: undefined },
    ],
    [
      'the picker',
      command(3, 'model', '', 'Set model to `Opus 5.6 (1M context)` for this session only'),
      { pickedModel: 'opus[1m]', model: undefined },
    ],
    ['a /model that was refused', command(3, 'model', 'nope', "Model 'nope' not found"), {}],
    [
      'two /model commands',
      [
        ...command(3, 'model', 'haiku', 'Set model to `Haiku 5.5`'),
        ...command(4, 'model', '', 'Set model to \x1b[1mOpus 5.6\x1b[22m'),
      ],
      { pickedModel: 'opus', model: undefined },
    ],
    [
      'turns since a /model',
      [
        ...command(3, 'model', 'glm-5', 'Set model to `glm-5`'),
        ...Array.from({ length: 30 }, () => user(4, 'x '.repeat(5000), { permissionMode: 'acceptEdits' })),
        reply(5, 'claude-sonnet-5-6'),
      ],
      { pickedModel: 'glm-5' },
    ],
    [
      '/effort',
      command(3, 'effort', 'low', 'Set effort level to low (saved)'),
      { pickedEffort: 'low', effort: undefined },
    ],
    [
      'the picker and a reply',
      [...command(3, 'model', '', 'Set model to `Opus 4.1`'), reply(4, 'claude-opus-4-1')],
      { pickedModel: 'claude-opus-4-1', model: 'claude-opus-4-1' },
    ],
    [
      "a gateway's model in the picker",
      command(3, 'model', '', 'Set model to `MiniMax-M2` for this session only'),
      { pickedModel: 'MiniMax-M2', model: undefined },
    ],
    ['an error', [reply(3, '<synthetic>')], {}],
    ["an old subagent's reply", [{ ...reply(3, 'claude-haiku-5-5'), isSidechain: true }], {}],
    [
      'a turn of many megabytes',
      Array.from({ length: 100 }, () => user(3, [{ text: 'x '.repeat(50_000) }])),
      {},
    ],
  ])('reads the choices after %s', async (_, records, changes) => {
    expect(valuesOf(await readClaude(fileOf([...turn, ...records])))).toEqual({ ...first, ...changes });
  });

  it('dates a mode that was recorded on exit by both of its bounds', async () => {
    const { choices } = await readClaude(
      fileOf([...turn, { type: 'permission-mode', permissionMode: 'plan' }]),
    );
    expect(choices.mode).toEqual({ value: 'plan', at: 2000 });
    expect(choices.modeLimit).toEqual({ value: 'plan', at: expect.closeTo(Date.now(), -5) });
  });

  it('finds the last move and the provider behind later turns', async () => {
    const moved = (relocatedCwd: string) => ({ type: 'relocated', relocatedCwd });
    const later = Array.from({ length: 30 }, () => user(8, 'x '.repeat(5000), { permissionMode: 'plan' }));
    const route = { type: 'api-request-route', provider: 'customEndpoint' };
    const records = [route, ...turn, moved('/a'), moved('/b'), user(5, 'moved'), ...later, reply(9, 'm')];
    expect(await readClaude(fileOf(records))).toMatchObject({
      folder: { value: '/b', at: 5000 },
      provider: 'customEndpoint',
    });
  });
});

describe('Codex', () => {
  const common = { model: 'one', cwd: '/shop', approvals_reviewer: 'user' };
  const turn = (second: number) => ({
    timestamp: time(second),
    type: 'turn_context',
    payload: { ...common, approval_policy: 'never', sandbox_policy: { type: 'danger-full-access' } },
  });
  const applied = (second: number, settings: object) => ({
    timestamp: time(second),
    type: 'event_msg',
    payload: {
      type: 'thread_settings_applied',
      thread_settings: { ...common, model_provider_id: 'mine', approval_policy: 'on-request', ...settings },
    },
  });
  const profile = (...accesses: string[]) => ({
    permission_profile: {
      type: 'managed',
      network: 'restricted',
      file_system: { entries: accesses.map((access) => ({ access })) },
    },
  });
  const output = { timestamp: time(3), type: 'response_item', payload: { output: 'x '.repeat(50_000) } };

  it.each([
    [[turn(1)], { sandbox: 'danger-full-access', approval: 'never', model: 'one' }],
    [
      [turn(1), applied(2, profile('read'))],
      { sandbox: 'read-only', approval: 'on-request', provider: 'mine' },
    ],
    [[turn(1), applied(2, profile('read', 'write'))], { sandbox: 'workspace-write', network: 'restricted' }],
    [[applied(1, profile('read')), turn(2)], { sandbox: 'danger-full-access', provider: 'mine' }],
    [[applied(1, { ...profile('read'), active_permission_profile: { id: 'audit' } })], { sandbox: 'custom' }],
    [
      [turn(1), applied(2, { ...profile('read'), model: 'two', reasoning_effort: 'low' })],
      { model: 'two', effort: 'low' },
    ],
    [[turn(1), applied(2, profile('read')), ...Array(30).fill(output)], { sandbox: 'read-only' }],
  ])('reads the last settings: %#', async (records, expected) => {
    expect(valuesOf(await readCodex(fileOf(records)))).toMatchObject(expected);
  });

  it('leaves the permissions of a compressed rollout to Codex', async () => {
    const file = join(scratchFolder(), 'rollout.jsonl.zst');
    writeFileSync(file, '');
    expect(valuesOf(await readCodex(file))).toEqual({ sandbox: 'custom' });
  });

  it('follows a switch, and a resume in another folder, before the next turn', () => {
    const lines = [turn(1), applied(2, { ...profile('read'), cwd: '/api' })].map((each) =>
      JSON.stringify(each),
    );
    expect(lines.reduce(foldRollout, {})).toEqual({ cwd: '/api', mode: { fullAccess: false, at: 2000 } });
  });
});
