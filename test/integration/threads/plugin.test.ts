import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { terminalAgentOf } from '../../../extension/agents';
import { THREAD_TOOLS } from '../../../extension/agents/extras';
import { LaunchFiles } from '../../../extension/launch/launchFiles';
import { copyPlugin } from '../../../extension/launch/plugin';
import { agentTerminal, uuid } from '../../support/builders';
import { Machine } from '../../support/machine/machine';
import { Tmux } from '../../support/machine/tmux';
import { PROJECT_ROOT } from '../../support/project';
import type { AgentAge } from '../../support/setup/agents';
import { until } from '../../support/until';
import { AGES, say, serversOn } from '../mcp/realAgents';

const bundleFolder = join(PROJECT_ROOT, 'dist');
const tool = (name: string, input: object) => [`${THREAD_TOOLS}__${name}`, input];

/** The real agents, launched with what our terminals get. */
async function scene(agents: AgentAge = 'current') {
  const machine = await Machine.create({ agents });
  onTestFinished(() => machine.dispose());
  const notes = await machine.addProject('notes');
  mkdirSync(join(notes, 'threads'));
  const dataFolder = join(machine.home, '.ai-workspace');
  const launchFiles = new LaunchFiles({
    ...{ editorId: 'code', userHome: machine.home, platform: process.platform },
    ...{
      dataFolder,
      bundleFolder,
      settings: { usesHooks: () => false, usesThreads: () => true, historyTools: () => 'off' },
    },
  });
  const flagsFor = async (agent: 'claude' | 'codex', cwd: string) =>
    (await launchFiles.write(agentTerminal('one', { agent, cwd }), undefined, [])).flags;
  const claude = async (cwd: string, prompt: string, ...flags: string[]) => {
    const line = [...(await flagsFor('claude', cwd)), ...flags, '--print', '--', prompt];
    await machine.run('sh', ['-c', 'exec claude "$@" </dev/null', 'sh', ...line], cwd);
    return machine.models.claude.requests.findLast(({ purpose }) => purpose === 'turn');
  };
  const steps = (cwd: string, calls: unknown[], ...flags: string[]) =>
    claude(cwd, `steps ${JSON.stringify(calls)}`, ...flags);
  return { machine, notes, dataFolder, flagsFor, claude, steps };
}

it('is valid, and its skills and agents reach the model', async () => {
  const { machine, notes, claude } = await scene();
  for (const manifest of ['plugin.json', 'marketplace.json']) {
    const file = join(bundleFolder, 'plugin', '.claude-plugin', manifest);
    expect(await machine.run('claude', ['plugin', 'validate', '--strict', file])).toContain('passed');
  }
  const sent = JSON.stringify((await claude(notes, '/ai-workspace:debate 3')).body);
  expect(sent).toMatch(/You moderate a debate.*## The request\\n\\n3/);
  const specialists = [
    'architect',
    'security-reviewer',
    'tech-advisor',
    'cost-analyzer',
    'product-strategist',
  ];
  for (const name of ['threads', 'debate', 'proponent', 'skeptic', ...specialists])
    expect(sent).toContain(`- ai-workspace:${name}: `);
});

it('keeps /ai-workspace:init, which the model is not told of', async () => {
  const { notes, claude } = await scene();
  const sent = JSON.stringify((await claude(notes, '/ai-workspace:init')).body);
  expect(sent).toContain(`Call \`${THREAD_TOOLS}__init\``);
  expect(sent).not.toContain('- ai-workspace:init');
});

it.each(AGES)(
  'runs no Node until a tool is used, and has every tool from the next step on (%s)',
  async (age) => {
    const { machine, flagsFor } = await scene(age);
    const [shop, tmux, model] = [
      await machine.addProject('shop'),
      await Tmux.start(machine),
      machine.models.claude,
    ];
    await tmux.open('one', shop, ['claude', ...(await flagsFor('claude', shop)), '--', 'hi']);
    await tmux.waitFor('one', 'echo: hi');
    await until('the server', async () => (await serversOn(machine.home)).length > 0);
    await say(tmux, 'one', 'hello');
    await tmux.waitFor('one', 'echo: hello');
    const sent = JSON.stringify((await model.received('hello')).body);
    expect(sent).toContain('__set_workspace');
    expect(sent).not.toContain('__log_decision');
    expect(await serversOn(machine.home)).toEqual(['standby-server.sh']);

    const calls = [tool('init', {}), tool('create', { name: 'mail' }), tool('park', { topic: 'Caching' })];
    await say(tmux, 'one', `steps ${JSON.stringify(calls)}`);
    await tmux.waitFor('one', 'done: Parked in mail');
    const afterInit = model.requests.find(({ toolResults }) => toolResults.length === 1);
    expect(JSON.stringify(afterInit.body)).toContain('__log_decision');
    expect(await serversOn(machine.home)).toEqual(['thread-server.cjs']);
  },
);

it('lets a speaker consult a specialist, and neither edit nor save', async () => {
  const { machine, notes, steps } = await scene();
  const agent = (name: string, prompt: string) => [
    'Agent',
    { subagent_type: `ai-workspace:${name}`, description: name, prompt, run_in_background: false },
  ];
  const consulting = `use ${JSON.stringify([agent('architect', 'Will it scale?')])}`;
  expect((await steps(notes, [agent('skeptic', consulting)])).toolResult).toContain('echo: Will it scale?');
  for (const prompt of [consulting, 'Will it scale?']) {
    const { body } = machine.models.claude.requests.find(({ prompts }) => prompts.at(-1) === prompt);
    const names = body.tools.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(['Read', 'Bash', 'WebFetch']));
    expect(names.filter((name) => /Write|Edit|threads/.test(name))).toEqual([]);
  }
});

it("gives the model a debate's question, and runs nothing in it", async () => {
  const { notes, claude } = await scene();
  const question = 'Is $1 or $ARGUMENTS "enough" for <b>it</b>, after !`touch made`?';
  const { prompts } = await claude(
    notes,
    `/ai-workspace:debate 2 rounds on the thread a. The question: ${question}`,
  );
  expect(prompts.join()).toMatch(
    /The question: Is \$1 or \$ARGUMENTS "enough" for <b>it<\/b>, after .*`touch made`/,
  );
  expect(readdirSync(notes)).not.toContain('made');
});

it("offers a thread's own skill inside it, or once a file of it is read", async () => {
  const { notes, steps } = await scene();
  const files = {
    'threads/mail/.claude/skills/inner/SKILL.md': 'inner',
    '.claude/skills/outer/SKILL.md': 'outer',
    '.claude/agents/expert.md': 'expert',
  };
  for (const [path, name] of Object.entries(files)) {
    mkdirSync(dirname(join(notes, path)), { recursive: true });
    writeFileSync(join(notes, path), `---\nname: ${name}\ndescription: Offered-${name}\n---\nText\n`);
  }
  const thread = join(notes, 'threads/mail');
  writeFileSync(join(thread, 'README.md'), '# Thread: mail\n');
  const offeredIn = ({ body }: { body: unknown }) => new Set(JSON.stringify(body).match(/(?<=Offered-)\w+/g));
  const all = new Set(['inner', 'outer', 'expert']);

  const inside = await steps(thread, [tool('status', {})]);
  expect(inside.toolResult).toContain('# mail');
  expect(offeredIn(inside)).toEqual(all);
  // Claude loads a skill in the background, so the very next request can still lack it.
  const offeredAfter = async (call: unknown) =>
    offeredIn(await steps(notes, [call, tool('list', {}), tool('list', {})]));
  expect(await offeredAfter(tool('resume', { thread: 'mail' }))).toEqual(new Set(['outer', 'expert']));
  expect(await offeredAfter(['Read', { file_path: join(thread, 'README.md') }])).toEqual(all);
});

it('keeps work in one conversation, and resumes it from another folder', async () => {
  const { machine, notes, steps } = await scene();
  await steps(
    notes,
    [
      ['Skill', { skill: 'ai-workspace:threads', args: 'create checkout' }],
      tool('create', { name: 'checkout' }),
      tool('log_decision', { title: 'Queue the emails', rationale: 'A long why' }),
      tool('park', { topic: 'Caching' }),
      tool('save', { summary: 'A long story', title: 'Day one', focus: 'Retries' }),
    ],
    `--session-id=${uuid('a')}`,
  );
  const sessions = join(notes, 'threads/checkout/sessions');
  expect(readFileSync(join(sessions, readdirSync(sessions)[0]), 'utf8')).toContain(`Claude \`${uuid('a')}\``);

  const resume = tool('resume', { thread: 'checkout' });
  const shop = await machine.addProject('shop');
  const { toolResults } = await steps(shop, [resume, tool('set_workspace', { path: '~/notes' }), resume]);
  expect(toolResults[0]).toContain('Ask the user which folder');
  expect(toolResults[2]).toMatch(/Using threads from .*notes.*Retries.*Caching.*Day one.*Queue the emails/s);
  expect(toolResults[2]).not.toContain('A long');
});

it('runs both speakers of a debate, and a later round extends its file', async () => {
  const { machine, notes, steps } = await scene();
  const speaker = (name: string, prompt: string) => [
    'Agent',
    { subagent_type: `ai-workspace:${name}`, description: name, prompt, run_in_background: false },
  ];
  const round = (number: number, more = {}) => [
    speaker('proponent', `Argue ${number}`),
    speaker('skeptic', `Challenge ${number}`),
    tool('save_debate_round', {
      ...{ thread: 'mail', proponent: 'For', skeptic: 'Against', refinement: 'Mended' },
      ...{ refined_proposal: `Plan ${number}`, ...more },
    }),
  ];
  const { toolResults } = await steps(notes, [
    tool('create', { name: 'mail' }),
    ...round(1, { proposal: 'Queue it' }),
    ...round(2),
  ]);
  expect(toolResults.slice(4)).toEqual(
    ['echo: Argue 2', 'echo: Challenge 2', 'Round 2'].map((words) => expect.stringContaining(words)),
  );
  const briefOf = (prompt: string) =>
    JSON.stringify(machine.models.claude.requests.find(({ prompts }) => prompts.at(-1) === prompt).body);
  expect(briefOf('Argue 1')).toContain('You are the proponent');
  expect(briefOf('Challenge 1')).toContain('You are the skeptic');

  await steps(notes, round(3));
  const artifacts = join(notes, 'threads/mail/artifacts');
  expect(readdirSync(artifacts)).toEqual([expect.stringMatching(/^debate-\d{8}\.md$/)]);
  expect(readFileSync(join(artifacts, readdirSync(artifacts)[0]), 'utf8')).toMatch(
    /Queue it.*Round 1.*Round 2.*Round 3.*## Refined Proposal\n\nPlan 3\n/s,
  );
});

it("installs through Claude's own commands, and is then not given twice", async () => {
  const { machine, notes, dataFolder, flagsFor, steps } = await scene();
  const marketplace = join(dataFolder, 'plugin');
  await copyPlugin({ bundleFolder, dataFolder, runtime: process.execPath }, marketplace);
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(machine.env)) vi.stubEnv(name, value);
  const installing = {
    executable: 'claude',
    homeFolder: join(machine.home, '.claude'),
    userHome: machine.home,
  };
  await terminalAgentOf('claude')
    .plugins.install(installing, marketplace)
    .finally(() => vi.unstubAllEnvs());

  expect(await flagsFor('claude', notes)).toEqual([]);
  const { toolResult } = await steps(notes, [tool('list', {})], `--allowedTools=${THREAD_TOOLS}`);
  expect(toolResult).toBe('There are no threads yet.');
});

it.each(AGES)('gives Codex the tools (%s)', async (age) => {
  const { machine, notes, flagsFor } = await scene(age);
  const calls = [['mcp__threads__create', { name: 'from-codex' }]];
  const tmux = await Tmux.start(machine);
  const flags = await flagsFor('codex', notes);
  await tmux.open('one', notes, ['codex', ...(age === 'old' ? [] : ['--no-daemon']), ...flags, 'hello']);
  await tmux.waitFor('one', 'echo: hello');
  expect(await serversOn(machine.home)).toEqual(['standby-server.sh']);
  await tmux.submitPrompt('one', `use ${JSON.stringify(calls)}`);
  expect(await machine.models.codex.resultOf('from-codex')).toContain('Created from-codex');
  const { engagements } = JSON.parse(
    readFileSync(join(machine.home, '.ai-workspace/threads/memory.json'), 'utf8'),
  );
  expect(engagements).toMatchObject([{ by: expect.stringMatching(/^[\da-f-]{36}$/), thread: 'from-codex' }]);
});
