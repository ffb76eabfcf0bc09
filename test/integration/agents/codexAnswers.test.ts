import { appendFileSync, existsSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { extrasNameOf, terminalAgentOf } from '../../../extension/agents';
import { LaunchFiles } from '../../../extension/launch/launchFiles';
import { agentTerminal, scratchFolder } from '../../support/builders';
import { PROJECT_ROOT } from '../../support/project';
import { read, write } from '../worktrees/repository';

const trusting = (folder: string, level = 'trusted') =>
  `\n[projects.${JSON.stringify(folder)}]\ntrust_level = "${level}"\n`;
const hook = (hash: string) => `\n[hooks.state."hooks.json:stop:0:0"]\ntrusted_hash = "${hash}"\n`;

function scene() {
  const userHome = scratchFolder();
  const [home, shop] = [join(userHome, '.codex'), join(userHome, "my shop's 100% 🛒")];
  for (const folder of [home, shop]) mkdirSync(folder);
  let hasTools = true;
  const files = new LaunchFiles({
    ...{ userHome, dataFolder: join(userHome, 'data'), editorId: 'code', platform: process.platform },
    ...{
      bundleFolder: join(PROJECT_ROOT, 'dist'),
      settings: { usesHooks: () => true, usesThreads: () => hasTools, historyTools: () => 'off' },
    },
  });
  const fileOf = (id: string, prefix = '') => join(home, `${prefix}${extrasNameOf(id)}.config.toml`);
  const flagsOf = async (id: string, tools: boolean, flags: string[] = [], cwd = shop) => {
    hasTools = tools;
    return (await files.write(agentTerminal(id, { agent: 'codex', cwd }), undefined, flags)).flags;
  };
  let clock = Date.now() / 1000;
  return {
    ...{ userHome, home, shop, fileOf, flagsOf },
    /** Returns the profile that it is given. */
    async launch(id: string, profile?: string) {
      await flagsOf(id, true, profile ? [`--profile=${profile}`] : []);
      return parse(read(fileOf(id, profile && `${profile}-`)));
    },
    /** As Codex saves an answer. */
    answer(id: string, text: string, change = (before: string) => before) {
      writeFileSync(fileOf(id), change(read(fileOf(id))));
      appendFileSync(fileOf(id), text);
      utimesSync(fileOf(id), ++clock, clock);
    },
  };
}

test('what the user trusts in one terminal is given to the next, also once the first has no profile', async () => {
  const { shop, home, launch, answer, flagsOf, fileOf } = scene();
  await launch('first');
  answer('first', trusting(shop) + hook('sha256:1'));
  await flagsOf('first', false);
  expect(existsSync(fileOf('first'))).toBe(false);

  expect(await launch('second')).toMatchObject({
    projects: { [shop]: { trust_level: 'trusted' } },
    hooks: { state: { 'hooks.json:stop:0:0': { trusted_hash: 'sha256:1' } } },
  });
  expect(existsSync(join(home, 'config.toml'))).toBe(false);
});

test('a launch without a profile gets the answer for its own repository as a flag, which is never saved', async () => {
  const { userHome, shop, launch, answer, flagsOf } = scene();
  write(userHome, { 'tree/.git': `gitdir: ${join(shop, '.git/worktrees/tree')}\n`, 'blog/post.md': '' });
  await launch('first');
  answer('first', trusting(shop) + trusting('/elsewhere'));

  for (const cwd of [shop, join(userHome, 'tree')]) {
    const flags = await flagsOf('plain', false, ['--model=large'], cwd);
    expect(parse(flags[0].replace('--config=', ''))).toEqual({
      projects: { [shop]: { trust_level: 'trusted' } },
    });
    expect(flags[0]).not.toMatch(/[\s%']/);
    expect(terminalAgentOf('codex').parseArguments(flags).flags).toEqual(['--model=large']);
  }
  expect(await flagsOf('plain', false, [], join(userHome, 'blog'))).toEqual([]);
});

test("the user's own files outrank an answer", async () => {
  const { home, shop, launch, answer, flagsOf } = scene();
  await launch('first');
  answer('first', trusting(shop) + hook('sha256:2') + 'enabled = true\n');
  write(home, { 'config.toml': trusting(shop, 'untrusted') + hook('sha256:1') + 'enabled = false\n' });

  const { projects, hooks } = await launch('second');
  expect(projects).toBeUndefined();
  expect(hooks).toEqual({ state: { 'hooks.json:stop:0:0': { trusted_hash: 'sha256:2', enabled: false } } });
  expect(await flagsOf('plain', false)).toEqual([]);
});

test("what we copied from the user's profile is no answer, so taking it back there holds", async () => {
  const { home, shop, launch } = scene();
  write(home, { 'work.config.toml': trusting(shop) + hook('sha256:1') });
  expect((await launch('first', 'work')).projects).toEqual({ [shop]: { trust_level: 'trusted' } });

  write(home, { 'work.config.toml': '' });
  expect(Object.keys(await launch('second'))).toEqual(['mcp_servers']);
  expect(Object.keys(await launch('first', 'work'))).toEqual(['mcp_servers']);
});

test('the later of two answers holds, and a damaged profile hides no other', async () => {
  const { launch, answer } = scene();
  for (const id of ['first', 'broken']) await launch(id);
  answer('broken', '[[[');
  answer('first', hook('sha256:old'));
  await launch('second');
  answer('second', '', (text) => text.replace('sha256:old', 'sha256:new'));

  for (const id of ['second', 'second', 'third'])
    expect(JSON.stringify(await launch(id))).toContain('sha256:new');
});

test('an old answer does not come back when Codex saves something else in its profile', async () => {
  const { launch, answer } = scene();
  await launch('first');
  answer('first', hook('sha256:1'));
  await launch('second');
  answer('second', '', (text) => text.replace('trusted_hash', 'enabled = false\ntrusted_hash'));
  await launch('third');
  answer('first', '', (text) => `model = "large"\n${text}`);

  expect(JSON.stringify(await launch('fourth'))).toContain('"enabled":false');
});

test("of an earlier release's profiles, one that holds copies from the user's own gives no answer", async () => {
  const { launch, fileOf } = scene();
  writeFileSync(fileOf('one'), trusting('/answered'));
  writeFileSync(fileOf('two', 'work-'), trusting('/copied'));
  expect(Object.keys((await launch('next')).projects)).toEqual(['/answered']);
});
