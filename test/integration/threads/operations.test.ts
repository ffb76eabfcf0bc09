import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ThreadChanges } from '../../../extension/threads/changes';
import { ThreadFolder } from '../../../extension/threads/folder';
import { pop, topicIdOf } from '../../../extension/threads/parking';
import { readThread } from '../../../extension/threads/thread';
import { fixture, FIXTURES, scratchFolder, uuid } from '../../support/builders';
import { MAX_PROSE_LENGTH } from '../../../shared/threads';
import { threadUser } from './user';

function* endless() {
  for (;;) yield 'x'.repeat(65_536);
}

const HAND_WRITTEN = fixture('threads/handWritten.md');

it('resumes with the README and an index, and none of the history', async () => {
  const { run } = threadUser();
  await run('create', { name: 'Checkout', focus: 'Cards' });
  for (const title of ['Zebra first', 'Apple second'])
    await run('log-decision', { title, rationale: 'Long why' });
  await run('save', { summary: 'Long story', title: 'Day one', add_steps: ['Measure'] });

  const { text } = await run('resume', { thread: 'CHECKOUT' }, { key: 'another' });
  expect(text).toContain('**Next steps**:\n- Measure');
  expect(text).toMatch(/newest first:.*Day one.*Apple second.*Zebra first/s);
  expect(text).not.toMatch(/Long (why|story)/);
});

it('writes a decision under the headings that its readers know', async () => {
  const { run } = threadUser();
  await run('create', { name: 'checkout' });
  const { data } = await run('log-decision', {
    title: 'Queue the emails',
    context: 'Slow',
    rationale: 'Retries',
    alternatives: ['Threads'],
    consequences: 'A worker',
  });
  expect(readFileSync(data.path, 'utf8').match(/^#.*/gm)).toEqual([
    '# Decision: Queue the emails',
    '## Decision',
    '## Context',
    '## Rationale',
    '## Alternatives',
    '## Consequences',
  ]);
});

it('pops the topic that is asked for, and no other once that has gone', async () => {
  const { run, threads } = threadUser();
  await run('create', { name: 'checkout' });
  for (const topic of ['Wallets abroad', 'Wallets', 'Refunds']) await run('park', { topic });
  const folder = new ThreadFolder(join(threads, '..'));
  const listed = async () => (await readThread(folder, 'checkout')).quickResume;
  const clicked = topicIdOf((await listed()).parked[1]);

  expect(await pop(folder, 'checkout', clicked)).toMatchObject({ topic: 'Wallets' });
  await expect(pop(folder, 'checkout', clicked)).rejects.toThrow('not parked');
  await pop(folder, 'checkout', 'Refunds');
  expect(await listed()).toMatchObject({
    parked: [{ topic: 'Wallets abroad' }],
    nextSteps: ['Refunds', 'Wallets'],
  });
});

it('logs what a save takes out of the README, in one log for each conversation', async () => {
  const { run, write, read, threads } = threadUser();
  write('checkout/README.md', HAND_WRITTEN);
  const as = (digit: string) => ({ conversation: { agentLabel: 'Claude', id: uuid(digit) } });
  const save = (progress: object, digit: string) =>
    run('save', { thread: 'checkout', summary: 'Work', ...progress }, as(digit));

  await save({ focus: 'Refunds', done_steps: ['measure the failure rate'] }, 'a');
  const { data } = await save(
    { done_steps: ['No such step'], resolved_questions: [{ question: 'double charge', answer: 'We do' }] },
    'a',
  );
  await save({}, 'b');

  expect(data).toMatchObject({ unmatched: ['No such step'] });
  expect(readdirSync(join(threads, 'checkout/sessions'))).toEqual(['20260401-work-2.md', '20260401-work.md']);
  expect(read('checkout/sessions/20260401-work.md')).toMatch(
    new RegExp(`${uuid('a')}.*Before: Retry failed card payments.*per bank, too.*We do`, 's'),
  );
  expect((await run('status', { thread: 'checkout' })).data).toMatchObject({
    lastSession: '2026-04-01',
    focus: 'Refunds',
    nextSteps: ['Ask Linh about refunds'],
    openQuestions: [],
  });
});

it('pops the first topic into the next steps, with its notes', async () => {
  const { run, write, read } = threadUser();
  write('checkout/README.md', HAND_WRITTEN);
  expect((await run('pop', { thread: 'checkout' })).data).toEqual({ date: '2026-03-04', topic: 'Wallets' });
  expect(read('checkout/README.md')).toContain(
    '**Next steps**:\n- Wallets\n  They need a second contract.\n',
  );
  expect((await run('parked', { thread: 'checkout' })).data).toEqual([
    { date: '2026-03-05', topic: 'Gift cards' },
  ]);
});

it('links both ways, moves a child, and refuses a cycle', async () => {
  const { run, read, everything } = threadUser();
  for (const name of ['other', 'top']) await run('create', { name });
  for (const name of ['middle', 'low']) await run('create-child', { name });
  for (let again = 0; again < 2; again++) await run('link-related', { related: 'other' });
  expect(read('other/README.md')).toContain('**Related Threads**: [low](../low/README.md)\n');

  const before = everything();
  await expect(run('link-parent', { thread: 'top', parent: 'low' })).rejects.toThrow('cycle');
  await expect(run('link-parent', { parent: 'low' })).rejects.toThrow('cycle');
  await expect(run('create', { name: 'TOP' })).rejects.toThrow('already');
  expect(everything()).toEqual(before);

  await run('link-parent', { thread: 'middle', parent: 'other' });
  expect(read('top/README.md')).toContain('**Child Threads**: None');
  expect((await run('list')).text).toMatch(/^- other.*\n {2}- middle.*\n {4}- low.*\n- top/);
});

describe('files that a person made', () => {
  it.each([
    ['UTF-8', Buffer.from(`\uFEFF${HAND_WRITTEN.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', Buffer.from(`\uFEFF${HAND_WRITTEN.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ])('adds one line to a README from Notepad in %s', async (_, bytes) => {
    const { run, write, read } = threadUser();
    write('checkout/Readme.md', bytes);
    await run('park', { thread: 'checkout', topic: 'Two\nlines' });
    const expected = HAND_WRITTEN.replace('Gift cards\n', 'Gift cards\n- [2026-04-01] Two lines\n');
    expect(read('checkout/Readme.md')).toBe(`\uFEFF${expected.replaceAll('\n', '\r\n')}`);
  });

  it('leaves a README alone whose bytes it would lose', async () => {
    const { run, write, threads } = threadUser();
    const bytes = Buffer.from('# Caf\xe9\n', 'latin1');
    write('cafe/README.md', bytes);
    await expect(run('log-decision', { thread: 'cafe', title: 'x' })).rejects.toThrow('not UTF-8');
    expect(readFileSync(join(threads, 'cafe/README.md'))).toEqual(bytes);
    expect(readdirSync(join(threads, 'cafe'))).toEqual(['README.md']);
  });

  it('writes nothing over what an editor saves in the meantime', async () => {
    const { write, notes, everything } = threadUser();
    write('checkout/README.md', HAND_WRITTEN);
    const saving = ThreadChanges.make(new ThreadFolder(notes), async (changes) => {
      await changes.addEntry('checkout', { kind: 'decisions', stem: 'new', title: 'New' }, ['Text']);
      write('checkout/README.md', 'Mine');
    });
    await expect(saving).rejects.toThrow('someone else');
    expect(Object.values(everything())).toEqual(['Mine']);
  });

  it('lists the others beside one that cannot be read', async () => {
    const { run, write } = threadUser();
    write('huge/README.md', 'x'.repeat(5 << 20));
    write('small/README.md', HAND_WRITTEN);
    expect((await run('list')).data).toMatchObject([
      { name: 'huge', problem: expect.stringContaining('4 MB') },
      { name: 'small', focus: 'Retry failed card payments' },
    ]);
  });

  it('cuts a long list short in a status, and says so', async () => {
    const { run, write } = threadUser();
    write('long/README.md', `## Next steps\n${'- Step\n'.repeat(130)}`);
    const { text } = await run('status', { thread: 'long' });
    expect(text).toMatch(/:\n(- Step\n){100}- 30 more/);
  });

  it('reads schema 2, and changes none of it', async () => {
    const { run, write, everything } = threadUser();
    write('v2/schema-version', '2\r\n');
    write('v2/README.md', '# Thread: v2\n\n## Status\n\nHalf way\n');
    write('v2/decisions/20260301-queue.md', '');
    write('v2/decisions-index.md', '- 20260301-queue:locked [Queue it](decisions/20260301-queue.md)\n');
    const todos = [
      '20260301-a:active [A](a.md)',
      '20260302-b:active [B](b.md)',
      '20260303-c:parked [C](c.md)',
    ];
    write('v2/todos-index.md', `---\nwindows:\n  next_steps: [20260302-b]\n---\n- ${todos.join('\n- ')}\n`);
    await run('create', { name: 'v1' });
    const before = everything();

    expect((await run('resume', { thread: 'v2' })).data).toMatchObject({
      focus: 'Half way',
      nextSteps: ['B', 'A'],
      parked: [{ date: '2026-03-03', topic: 'C' }],
      entries: [{ title: 'Queue it', state: 'locked' }],
    });
    await expect(run('park', { topic: 'x' })).rejects.toThrow('only reads');
    await expect(run('link-related', { thread: 'v1', related: 'v2' })).rejects.toThrow('only reads');
    await expect(run('create-child', { name: 'child' })).rejects.toThrow('only reads');
    expect(everything()).toEqual(before);
  });

  it('follows no name and no link out of the threads folder', async () => {
    const { run, write, threads, notes } = threadUser();
    const outside = scratchFolder();
    for (const folder of [outside, notes]) writeFileSync(join(folder, 'README.md'), 'Private');
    symlinkSync(outside, join(threads, 'linked'));
    write('inside/README.md', '');
    symlinkSync(outside, join(threads, 'inside/decisions'));

    await expect(run('resume', { thread: '..' })).rejects.toThrow('has no thread');
    await expect(run('resume', { thread: 'linked' })).rejects.toThrow('outside');
    await expect(run('log-decision', { thread: 'inside', title: 'x' })).rejects.toThrow('outside');
    expect(readdirSync(outside)).toEqual(['README.md']);
  });
});

describe('the threads folder', () => {
  it("is the current folder's, else the default", async () => {
    const { run, home, notes } = threadUser();
    const [bare, own] = [scratchFolder(), scratchFolder()];
    await run('create', { name: 'checkout' });
    await expect(run('list', {}, { cwd: bare })).rejects.toThrow('no default');

    await run('set-workspace', { path: '"~/notes/threads"' }, { cwd: bare });
    await run('init', {}, { cwd: own });
    expect((await run('status', {}, { cwd: bare })).data).toMatchObject({ name: 'checkout' });
    expect((await run('list', {}, { cwd: own })).data).toEqual([]);
    await expect(run('park', { topic: 'x' }, { cwd: own })).rejects.toThrow('no threads yet');

    const inside = { cwd: join(notes, 'threads/checkout/artifacts'), key: undefined };
    expect((await run('status', {}, inside)).data).toMatchObject({ name: 'checkout' });
    mkdirSync(join(home, 'old/workspace/threads'), { recursive: true });
    expect((await run('set-workspace', { path: '../old' })).data).toEqual({
      workspace: join(home, 'old/workspace'),
    });
  });

  it('is found from within itself', async () => {
    const { run, threads } = threadUser();
    await run('create', { name: 'checkout' });
    await run('set-workspace', { path: scratchFolder() });
    expect((await run('list', {}, { cwd: threads })).data).toMatchObject([{ name: 'checkout' }]);
  });

  it('is set up without overwriting anything', async () => {
    const { run, notes } = threadUser();
    writeFileSync(join(notes, 'CLAUDE.md'), 'Mine');
    expect((await run('init')).data).toMatchObject({
      created: ['.claude/settings.json'],
      kept: ['threads/', 'CLAUDE.md'],
    });
    expect(readFileSync(join(notes, 'CLAUDE.md'), 'utf8')).toBe('Mine');
  });

  it('is remembered from a file of version 1, or from the other plugin', async () => {
    const { home, memory } = threadUser();
    mkdirSync(join(home, '.config/ai-workspace'), { recursive: true });
    writeFileSync(join(home, '.config/ai-workspace/config.json'), '{"default_workspace":"~/theirs"}');
    expect(await memory.defaultWorkspace()).toBe(join(home, 'theirs'));

    cpSync(join(FIXTURES, 'stored/threads-v1'), join(home, '.ai-workspace/threads'), { recursive: true });
    expect(await memory.defaultWorkspace()).toBe('/home/dev/notes');
    expect(await memory.currentThreadOf(uuid('a'))).toMatchObject({ thread: 'checkout' });
  });
});

describe('the command line', () => {
  it('loses nothing when several save at once', async () => {
    const { cli, run, write, threads } = threadUser();
    write('checkout/README.md', HAND_WRITTEN);
    const steps = ['one', 'two', 'three', 'four', 'five', 'six'];
    const results = await Promise.all(
      steps.map((step) => cli(['save', '-', '--thread', 'checkout', '--add-steps', step], { input: 'Same' })),
    );
    expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(steps.map(() => [0, '']));
    expect((await run('status', { thread: 'checkout' })).data).toMatchObject({
      nextSteps: expect.arrayContaining(steps),
    });
    expect(readdirSync(join(threads, 'checkout/sessions'))).toHaveLength(steps.length);
    expect(readdirSync(threads)).toEqual(['checkout']);
  });

  it('reads a list from standard input, and no two values', async () => {
    const { cli, run } = threadUser();
    await run('create', { name: 'checkout' });
    const save = (...args: string[]) =>
      cli(['save', '--thread', 'checkout', ...args], { input: 'a\r\n\r\nb\r\n' });
    expect(await save('-', '--notes', '-')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Only one'),
    });
    await save('Work', '--add-steps', '-', '--add-steps', 'c');
    expect((await run('status')).data).toMatchObject({ nextSteps: ['a', 'b', 'c'] });
  });

  it('refuses standard input that never ends, and takes the longest text in any script', async () => {
    const { cli, run, everything } = threadUser();
    await run('create', { name: 'checkout' });
    const before = everything();
    const args = ['save', '-', '--thread', 'checkout'];
    expect(await cli(args, { input: endless() })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('longer than 1 MB'),
    });
    expect(everything()).toEqual(before);
    expect(await cli(args, { input: '語'.repeat(MAX_PROSE_LENGTH) })).toMatchObject({ code: 0 });
  });

  it('prints JSON, and tells wrong usage from failure', async () => {
    const { cli, home } = threadUser();
    expect(JSON.parse((await cli(['create', 'API', 'redesign', '--json'])).stdout).thread).toBe(
      'api-redesign',
    );
    const refusals = [
      [await cli(['bogus']), 2, 'unknown command'],
      [await cli(['park']), 2, 'topic is missing'],
      [await cli(['resume', 'nothing']), 1, 'There are: api-redesign'],
      [await cli(['list'], { cwd: home }), 1, 'threads set-workspace'],
    ] as const;
    for (const [result, code, words] of refusals)
      expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(words) });
  });
});

it('says when a new thread has not become the current one, and does not call that a failure', async () => {
  const { run, threads, home, read } = threadUser();
  writeFileSync(join(home, '.ai-workspace'), 'not a folder');
  expect((await run('create', { name: 'a' })).text).toMatch(/Created a.*not the current thread.*ENOTDIR/);
  expect(read('a/README.md')).toContain('# Thread: a');
  const inside = { cwd: join(threads, 'a'), key: undefined };
  expect((await run('create-child', { name: 'b' }, inside)).text).toContain('b is not the current thread');
});

it('leaves nothing of a child whose parent could not be written', async () => {
  const { run, write, threads } = threadUser();
  write('full/README.md', '# Thread: full\n'.padEnd(4 * 1024 * 1024 - 1, 'x'));
  await expect(run('create-child', { thread: 'full', name: 'child' })).rejects.toThrow('limit');
  expect(readdirSync(threads)).not.toContain('child');
});

it('puts a popped topic first, though it was listed further down', async () => {
  const { run, read } = threadUser();
  await run('create', { name: 'a' });
  await run('save', { summary: 'Work', add_steps: ['Measure', 'Cache'] });
  await run('park', { topic: 'Cache' });
  await run('pop');
  expect(read('a/README.md')).toContain('**Next steps**:\n- Cache\n- Measure\n\n');
});
