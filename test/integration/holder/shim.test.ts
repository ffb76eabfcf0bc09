import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe } from 'vitest';
import { shimScript } from '../../../extension/holder/scripts';
import { commandLineFor } from '../../../extension/system/shells';
import { AGENT } from '../../support/holder/rig';
import { test } from './rigged';

const ALIAS = "alias agent='agent --mine'";
const FUNCTION = 'agent() { command agent --mine "$@"; }';

describe.concurrent('the shim', () => {
  test.for([
    { shell: 'bash', flags: ['--norc'], own: ALIAS },
    { shell: 'bash', flags: ['--norc'], own: `hash agent; ${FUNCTION}` },
    { shell: 'zsh', flags: ['-f'], own: `hash agent; ${FUNCTION}` },
    { shell: 'fish', flags: ['--no-config'], own: ALIAS },
  ])('leaves $own in force in $shell', async ({ shell, flags, own }, { rig, expect }) => {
    const command = await rig.holders.throughHolder({ ...AGENT, args: ['ours'] });
    const terminal = rig.open(shell, flags);
    await terminal.shows(/[$#%>]/);
    terminal.type(`${own}\r${commandLineFor(shell === 'fish' ? 'fish' : 'posix', command)}\r`);

    const { args, env } = (await rig.standIns.next()).start;
    expect([args, env.AI_WORKSPACE_HOLDER]).toEqual([['--mine', 'ours'], (await rig.holder()).id]);
    expect(env.PATH).not.toContain('shims');
  });

  test('holds a program that is given by its path, and reports one that is missing', async ({
    rig,
    expect,
  }) => {
    const { agent, holder } = await rig.launch({}, { ...AGENT, executable: join(rig.home, 'bin', 'agent') });
    expect(agent.start.env.AI_WORKSPACE_HOLDER).toBe(holder.id);

    const terminal = await rig.run(
      await rig.holders.throughHolder({ ...AGENT, executable: 'no-such-agent' }),
    );
    await terminal.shows('no-such-agent: command not found\n[127]$');
  });

  test('runs the program plainly outside a saved terminal, and in a pipe', async ({ rig, expect }) => {
    const command = await rig.holders.throughHolder(AGENT);
    await rig.run(command, { env: { AI_WORKSPACE_TAB: '' } });
    rig.open('sh', ['-c', `${commandLineFor('posix', command)} | cat`]);

    for (const { start } of [await rig.standIns.next(), await rig.standIns.next()])
      expect([start.env.AI_WORKSPACE_HOLDER, start.env.PATH]).toEqual([undefined, rig.env.PATH]);
    expect(await rig.read()).toEqual({ living: [], ended: [] });
  });

  test('says why, and runs the program once, if no holder can start', async ({ own, expect }) => {
    const command = await own.holders.throughHolder(AGENT);
    const builds = join(own.data, 'bin', 'builds');
    const build = join(builds, (await readdir(builds))[0]);
    await rm(join(build, 'holder', 'prebuilds'), { recursive: true });
    const terminal = await own.run(command);

    await terminal.shows(/This agent will not be kept alive\. .*pty\.node/);
    await (await own.standIns.next()).do('exit', 4);
    await terminal.shows('[4]$');
    expect([own.standIns.all.length, await own.read()]).toEqual([1, { living: [], ended: [] }]);
  });

  test('says so if the runtime has gone, whatever its folder is called', async ({ rig, expect }) => {
    const folder = join(rig.home, `it's [a] "$shim" *`);
    const installation = { dataFolder: folder, build: folder, runtime: join(folder, 'gone') };
    await mkdir(folder);
    await writeFile(join(folder, 'agent'), shimScript(installation, 'agent', folder), { mode: 0o700 });
    const terminal = await rig.run({ ...AGENT, pathFirst: folder });

    await terminal.shows("will not be kept alive. The editor's runtime has moved.");
    expect((await rig.standIns.next()).start.env.PATH).toBe(rig.env.PATH);
  });
});
