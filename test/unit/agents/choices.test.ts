import { describe, expect, it } from 'vitest';
import { terminalAgentOf } from '../../../extension/agents';

/** The flags that a restore gives, for a launch with `line` and the choices made since. */
function restored(agentId, line: string, choices, variables = {}) {
  const agent = terminalAgentOf(agentId);
  const { flags, fullAccess } = agent.parseArguments(line.split(' ').filter(Boolean));
  const words = flags.map((flag) => (typeof flag === 'string' ? flag : `${flag.flag}=${flag.value}`));
  const chosen = agent.withChoices({ flags: words, fullAccess }, choices, variables);
  return [...agent.plainArguments({ kind: 'new' }, chosen.fullAccess), ...chosen.flags].join(' ');
}

describe('Claude', () => {
  const BYPASS = '--dangerously-skip-permissions';

  it.each([
    ['--permission-mode acceptEdits', { mode: 'plan' }, '--permission-mode=plan'],
    ['--permission-mode=plan --verbose', { mode: 'acceptEdits' }, '--verbose --permission-mode=acceptEdits'],
    ['--permission-mode manual', { mode: 'default' }, '--permission-mode=manual'],
    ['--permission-mode plan', {}, '--permission-mode=plan'],
    [BYPASS, { mode: 'plan' }, '--permission-mode=plan'],
    ['--permission-mode bypassPermissions', { mode: 'default' }, '--permission-mode=default'],
    [BYPASS, { mode: 'bypassPermissions' }, BYPASS],
    [BYPASS, {}, BYPASS],
    [`${BYPASS} --permission-mode plan`, { mode: 'bypassPermissions' }, BYPASS],
    ['--settings s.json', { mode: 'default' }, '--settings=s.json --permission-mode=default'],
    ['', { mode: 'bypassPermissions' }, ''],
    ['--permission-mode plan', { mode: 'bypassPermissions' }, '--permission-mode=plan'],
    [BYPASS, { mode: 'bypassPermissions', modeLimit: 'plan' }, '--permission-mode=plan'],
    ['', { mode: 'plan', modeLimit: 'acceptEdits' }, '--permission-mode=plan'],
    ['', { modeLimit: 'bypassPermissions' }, ''],
    ['', { lastMode: 'plan', modeLimit: 'auto' }, '--permission-mode=plan'],
    ['', { mode: 'futureMode', modeLimit: 'default' }, '--permission-mode=default'],
  ])('mode: "%s" and %j', (line, choices, expected) => {
    expect(restored('claude', line, choices)).toBe(expected);
  });

  it.each([
    ['--model sonnet', { model: 'claude-haiku-5-5' }, '--model=claude-haiku-5-5'],
    ['--model sonnet', { pickedModel: 'haiku' }, '--model=haiku'],
    ['', { model: 'claude-sonnet-5-6', pickedModel: 'haiku', replyMode: 'plan' }, '--model=haiku'],
    ['', { model: 'claude-sonnet-5-6', pickedModel: 'haiku' }, '--model=claude-sonnet-5-6'],
    ['', { model: 'claude-sonnet-5-6' }, ''],
    ['--model sonnet[1m]', { model: 'claude-sonnet-5-6' }, '--model=sonnet[1m]'],
    ['--model opusplan', { model: 'claude-sonnet-5-6' }, '--model=opusplan'],
    [
      '--model opus --fallback-model haiku',
      { model: 'claude-haiku-5-5' },
      '--model=opus --fallback-model=haiku',
    ],
    ['--effort high', { effort: 'low' }, '--effort=low'],
    ['--effort high', { pickedEffort: 'max' }, '--effort=max'],
    ['', { effort: 'low' }, ''],
  ])('model: "%s" and %j', (line, choices, expected) => {
    expect(restored('claude', line, choices)).toBe(expected);
  });

  it.each([
    ['glm-5', ''],
    ['claude-haiku-5-5', '--model=claude-haiku-5-5'],
  ])('with ANTHROPIC_MODEL=glm-5, a last reply of %s gives "%s"', (model, expected) => {
    expect(restored('claude', '', { model }, { ANTHROPIC_MODEL: 'glm-5' })).toBe(expected);
  });

  it.each([
    ['\x1b[39B\x1b[38;5;73m⏸ plan mode on\x1b[38;5;248m (shift+tab \x1b[30Go cycle)', 'plan'],
    ['⏸ plan mode on\x1b[H⏵⏵\x1b[6Gaccept\x1b[13Gedits on', 'acceptEdits'],
    ['⏸ manual mode on · ← for agents', 'default'],
    ['I will turn plan mode on', undefined],
  ])('reads the footer %j', (output, mode) => {
    expect(terminalAgentOf('claude').screen.modeShownIn(output)).toBe(mode);
  });
});

describe('Codex', () => {
  const readOnly = { sandbox: 'read-only', approval: 'on-request', network: 'restricted' };
  const workspace = { ...readOnly, sandbox: 'workspace-write' };
  const full = { sandbox: 'danger-full-access', approval: 'never' };
  const READ_ONLY = '--sandbox=read-only --ask-for-approval=on-request';

  it.each([
    '--yolo',
    '--dangerously-bypass-approvals-and-sandbox',
    '-s danger-full-access -a never',
    '-sdanger-full-access',
    '-c sandbox_mode="danger-full-access" -c approval_policy=never',
    '-c default_permissions=":danger-full-access"',
    '--approve-for-me',
    '--full-auto',
    '--add-dir /srv',
    '-c sandbox_workspace_write.network_access=true',
    '',
  ])('Read Only wins over "%s"', (line) => {
    expect(restored('codex', line, readOnly)).toBe(READ_ONLY);
  });

  it.each([
    ['--yolo --search', full, '--yolo --search'],
    ['--yolo', {}, '--yolo'],
    ['-s read-only', {}, '--sandbox=read-only'],
    ['--yolo', { modeLimit: 'read-only' }, READ_ONLY],
    ['--yolo', { modeLimit: 'danger-full-access' }, '--yolo'],
    ['-s read-only', { modeLimit: 'workspace-write' }, '--sandbox=read-only'],
    ['-s read-only', full, ''],
    ['', workspace, ''],
    ['--yolo', workspace, '--sandbox=workspace-write --ask-for-approval=on-request'],
    ['--yolo', { ...workspace, reviewer: 'auto_review' }, '--approve-for-me'],
    ['--add-dir /srv', workspace, '--add-dir=/srv --sandbox=workspace-write --ask-for-approval=on-request'],
    [
      '--yolo',
      { ...readOnly, approval: 'untrusted' },
      '--sandbox=read-only --config=approval_policy=untrusted',
    ],
    ['--yolo', { sandbox: 'custom', approval: 'on-request' }, ''],
  ])('permissions: "%s" and %j', (line, choices, expected) => {
    expect(restored('codex', line, choices)).toBe(expected);
  });

  const last = { model: 'new', provider: 'mine', effort: 'low' };
  const LAST = '--model=new --config=model_provider=mine --config=model_reasoning_effort=low';

  it.each([
    ['-m old', last, LAST],
    ['-c model=old -c model_reasoning_effort=high', last, LAST],
    ['-p work', last, `--profile=work ${LAST}`],
    ['', last, ''],
    ['-m old', {}, '--model=old'],
    ['-m old -c model_provider=mine', { model: 'new' }, '--config=model_provider=mine --model=new'],
  ])('model: "%s" and %j', (line, choices, expected) => {
    expect(restored('codex', line, choices)).toBe(expected);
  });

  it.each([
    ['• Permission selection requested: Read Only', 'read-only'],
    ['  4. Read Only              Read workspace files', undefined],
  ])('reads the screen %j', (output, mode) => {
    expect(terminalAgentOf('codex').screen.modeShownIn(output)).toBe(mode);
  });
});
