import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { mergeChecked } from '../../../extension/worktrees/checkedMerge';
import { ourWorktrees } from '../../../extension/worktrees/cleanup';
import { ensureWorktree } from '../../../extension/worktrees/create';
import { planMerge } from '../../../extension/worktrees/merge';
import { PROJECT_ROOT } from '../../support/project';
import { until } from '../../support/until';
import { checkerIn, expectEnded, never, pidsIn, scratchesOf } from './checker';
import { commit, git, read, scratchRepository, write } from './repository';

async function member(files = {}) {
  const { root, repo } = scratchRepository({ '.gitignore': '.env\nbuilt\n', 'a.ts': 'a\n', ...files });
  const api = await ensureWorktree(repo, 'api');
  const window = checkerIn(root);
  const { checker, trusted, dataFolder } = window;
  const run = (recipe, signal = never) =>
    checker.scratches.use(recipe.repository, git(api, 'rev-parse', 'HEAD'), (scratch) =>
      checker.check(recipe, scratch, signal),
    );
  const check = async (command: string, more = {}, signal = never) =>
    run(await trusted(repo, command, more), signal);
  const land = async (command: string, more = {}, signal = never) =>
    mergeChecked(await planMerge(api, 'main'), await trusted(repo, command, more), checker, signal);
  const hook = (name: string, script: string) => {
    write(repo, { [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(repo, '.git/hooks', name), 0o755);
  };
  return { ...window, root, repo, api, run, check, land, hook, left: () => scratchesOf(repo, dataFolder) };
}

/** A child in the check's group, and one that has left it. */
const FAMILY = `sleep 60 & echo $! >> ~/pids; perl -e 'setpgrp; sleep 60' & echo $! >> ~/pids; wait`;

describe('a check', () => {
  it('sees exactly the commit, set up like a worktree, and is listed nowhere', async () => {
    const { root, repo, api, check, hook, left } = await member({ '.worktreeinclude': '.env\n' });
    git(api, '-c', 'protocol.file.allow=always', 'submodule', 'add', repo, 'lib');
    commit(api, { 'a.ts': 'committed\n' });
    write(api, { 'a.ts': 'loose\n', 'loose.ts': '' });
    write(repo, { '.env': 'KEY\n' });
    hook('post-checkout', 'echo hooked > ~/hook');
    const listed = git(repo, 'worktree', 'list');
    const command = 'cat a.ts .env built lib/a.ts ~/hook; ls; git status --short; git worktree list > ~/list';
    expect(await check(command, { setUp: 'echo made > built' })).toEqual({
      passed: true,
      detail: '',
      output: 'committed\nKEY\nmade\na\nhooked\na.ts\nbuilt\nlib',
    });
    expect(read(root, 'list').trim()).toBe(listed);
    expect([left(), read(api, 'a.ts')]).toEqual([[], 'loose\n']);
  });

  it('works from a bare repository', async () => {
    const { root, repo, run, trusted } = await member();
    const project = join(root, 'bare');
    git(root, 'clone', '--bare', repo, join(project, '.bare'));
    write(project, { '.git': 'gitdir: ./.bare\n' });
    git(project, 'worktree', 'add', 'main');
    expect(await run(await trusted(project, 'cat a.ts'))).toMatchObject({ passed: true, output: 'a' });
    expect(existsSync(`${project}-worktrees`)).toBe(false);
  });

  it('keeps the end of a flood, as plain text', async () => {
    const { check } = await member();
    const { output, ...verdict } = await check(
      `yes line | head -c 20000000; printf '\\033[31mred\\033[0m\\0'; exit 3`,
    );
    expect(verdict).toEqual({ passed: false, detail: 'It exited with code 3.' });
    expect(output.length).toBeLessThanOrEqual(4000);
    expect(output).toMatch(/^….*line\nred\ufffd$/s);
  });

  it('does not run after a set-up that fails', async () => {
    const { root, check } = await member();
    expect(await check('touch ~/ran', { setUp: 'echo no lockfile >&2; exit 2' })).toEqual({
      passed: false,
      detail: 'It exited with code 2. That was the set-up command, before the check.',
      output: 'no lockfile',
    });
    expect(existsSync(join(root, 'ran'))).toBe(false);
  });

  it('runs nothing that is untrusted, trusted elsewhere, or in Restricted Mode', async () => {
    const { root, repo, run, trusted, editor } = await member();
    const recipe = await trusted(root, 'touch ~/ran');
    await expect(run({ ...recipe, repository: repo })).rejects.toThrow('not trusted');
    const { detail } = await run({ ...(await trusted(repo, 'true')), setUp: 'touch ~/ran' });
    expect(detail).toBe('The set-up command is not trusted, and did not run.');
    editor.isTrusted = () => false;
    await expect(run(await trusted(repo, 'touch ~/ran'))).rejects.toThrow('Restricted Mode');
    expect(existsSync(join(root, 'ran'))).toBe(false);
  });

  it('is ended with all its processes when its time is up', async () => {
    const { root, check, left } = await member();
    expect(await check(`echo begun; ${FAMILY}`, { seconds: 2 })).toEqual({
      passed: false,
      detail: 'It was stopped after 2 seconds.',
      output: 'begun',
    });
    await expectEnded(await pidsIn(join(root, 'pids'), 2));
    expect(left()).toEqual([]);
  });

  it('is ended with all its processes on a cancel', async () => {
    const { root, repo, api, check, left } = await member();
    const cancel = new AbortController();
    const checking = check(FAMILY, {}, cancel.signal);
    const pids = await pidsIn(join(root, 'pids'), 2);
    expect((await ourWorktrees(repo)).map(({ path }) => path)).toEqual([api]);
    cancel.abort();
    await expect(checking).rejects.toThrow('aborted');
    await expectEnded(pids);
    expect(left()).toEqual([]);
  });

  it('leaves no server running, no read-only folder, and what a link leads to', async () => {
    const { root, repo, check, left } = await member();
    const command = `sleep 60 & echo $! > ~/pids; ln -s "${repo}" link; mkdir -p ro/in; chmod 500 ro`;
    expect(await check(command)).toMatchObject({ passed: true });
    await expectEnded(await pidsIn(join(root, 'pids')));
    expect([left(), read(repo, 'a.ts')]).toEqual([[], 'a\n']);
  });

  it('is cleared away after its window was killed, and not before', async () => {
    const { root, repo, checker, dataFolder, left } = await member();
    const program = resolve(PROJECT_ROOT, 'test/integration/worktrees/checkingWindow.ts');
    const window = spawn(process.execPath, ['--import', 'tsx', program, dataFolder, repo, FAMILY], {
      cwd: PROJECT_ROOT,
      stdio: 'inherit',
    });
    onTestFinished(() => void window.kill());
    const pids = await pidsIn(join(root, 'pids'), 2);
    await until('its process on record', () => read(dataFolder, 'scratch', left()[2]).includes('running'));
    await checker.scratches.sweep();
    expect(left()).toHaveLength(3);
    window.kill('SIGKILL');
    await once(window, 'exit');
    await checker.scratches.sweep();
    await expectEnded(pids);
    expect(left()).toEqual([]);
  });
});

it('takes turns across windows, and one that waits can be cancelled', async () => {
  const { root, repo, checker } = await member();
  const other = checkerIn(root).checker;
  const order: string[] = [];
  let finish: () => void;
  const first = checker.inTurn(repo, never, () => new Promise<void>((done) => (finish = done)));
  await until('the first turn', () => finish);
  const cancel = new AbortController();
  const cancelled = other.inTurn(repo, cancel.signal, async () => order.push('cancelled'));
  const second = other.inTurn(repo, never, async () => order.push('second'));
  await other.inTurn(join(root, 'blog'), never, async () => order.push('another repository'));
  cancel.abort();
  await expect(cancelled).rejects.toThrow('aborted');
  order.push('first');
  finish();
  await Promise.all([first, second]);
  expect(order).toEqual(['another repository', 'first', 'second']);
});

describe('a checked merge', () => {
  async function diverged() {
    const all = await member();
    commit(all.api, { 'api.ts': '' });
    commit(all.repo, { 'base.ts': '' });
    const look = () => [git(all.repo, 'rev-parse', 'HEAD'), git(all.repo, 'status', '--ignored')];
    return { ...all, look };
  }

  it("moves the base to the commit that was checked, made with the repository's hooks and identity", async () => {
    const { root, repo, land, hook, left } = await diverged();
    write(root, { 'work.config': '[user]\nname = At work\n' });
    git(root, 'config', '--global', `includeIf.gitdir:${repo}/.path`, join(root, 'work.config'));
    hook('pre-merge-commit', 'test -e built');
    hook('commit-msg', 'echo "Hooked: yes" >> "$1"');
    hook('pre-commit', 'exit 1');
    const command = 'ls api.ts base.ts && git rev-parse HEAD > ~/checked && echo formatted > a.ts';
    expect(await land(command, { setUp: 'touch built' })).toMatchObject({ passed: true });
    expect(git(repo, 'rev-parse', 'main')).toBe(read(root, 'checked').trim());
    expect(git(repo, 'log', '-1', '--format=%an|%B')).toMatch(/^At work\|Merge branch 'api'\s+Hooked: yes$/);
    expect([git(repo, 'status', '--short', '--ignored'), read(repo, 'a.ts'), left()]).toEqual([
      '',
      'a\n',
      [],
    ]);
  });

  it.each([
    ['', 1],
    ['--no-ff', 2],
  ])('follows the merge options %j of the base', async (options, parents) => {
    const { repo, api, land } = await member();
    commit(api, { 'api.ts': '' });
    git(repo, 'config', 'branch.main.mergeOptions', options);
    await land('true');
    expect(git(repo, 'log', '-1', '--format=%p').split(' ')).toHaveLength(parents);
    expect(existsSync(join(repo, 'api.ts'))).toBe(true);
  });

  it('leaves the base alone if only the two together fail', async () => {
    const { check, land, look } = await diverged();
    const [before, command] = [look(), '! ls api.ts base.ts'];
    expect(await check(command)).toMatchObject({ passed: true });
    expect(await land(command)).toMatchObject({ passed: false });
    expect(look()).toEqual(before);
  });

  it('checks again if the base has moved meanwhile', async () => {
    const { root, repo, land } = await diverged();
    const moveOnce = `test -e ~/moved || (touch ~/moved; cd "${repo}"; touch late.ts; git add .; git commit -qm Late)`;
    expect(await land(`echo >> ~/runs; ${moveOnce}; ! test -e late.ts`)).toMatchObject({ passed: false });
    expect([read(root, 'runs'), git(repo, 'log', '-1', '--format=%s')]).toEqual(['\n\n', 'Late']);
    await expect(land(`git -C "${repo}" commit -q --allow-empty -m More`)).rejects.toThrow('kept moving');
    expect(existsSync(join(repo, 'api.ts'))).toBe(false);
  });

  it('overwrites no file that has appeared during the check', async () => {
    const { repo, api, land } = await diverged();
    write(api, { '.env': 'fake' });
    git(api, 'add', '--force', '.env');
    commit(api);
    await expect(land(`echo real > "${repo}/.env"`)).rejects.toThrow('would overwrite .env');
    expect(read(repo, '.env')).toBe('real\n');
    rmSync(join(repo, '.env'));
    await expect(land(`echo mine > "${repo}/a.ts"`)).rejects.toThrow('not committed');
    expect([read(repo, 'a.ts'), existsSync(join(repo, 'api.ts'))]).toEqual(['mine\n', false]);
  });

  it.each([
    ['hook says no', ({ hook }) => hook('pre-merge-commit', 'echo hook says no >&2; exit 1')],
    ['Git made no commit', ({ repo }) => git(repo, 'config', 'branch.main.mergeOptions', '--squash')],
  ])('changes nothing where %s', async (reason, arrange) => {
    const all = await diverged();
    arrange(all);
    const before = all.look();
    await expect(all.land('true')).rejects.toThrow(reason);
    expect([all.look(), all.left()]).toEqual([before, []]);
  });
});
