import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { HostList } from '../../../extension/hosts/list';
import { Doubts } from '../../../extension/hosts/once';
import { scratchFolder } from '../../support/builders';

const fail = (error: unknown) => expect.fail(String(error));

function folderWith(name: 'hosts' | 'doubts', items: object[]): string {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'hosts'));
  writeFileSync(join(folder, 'hosts', `${name}.json`), JSON.stringify({ version: 1, [name]: items }));
  return folder;
}

async function verdictsOn(fields: object, value?: object): Promise<string[]> {
  const doubt = { id: 'd1', host: 'build', subject: 'Your message', awaitedUntil: 0, ...fields };
  const connection = { host: 'build', ask: async () => ({ value }) };
  const told: string[] = [];
  await new Doubts(folderWith('doubts', [doubt]), fail).settle(connection, ({ message }) =>
    told.push(message),
  );
  return told;
}

it('a command that has failed on its host is not said to have arrived', async () => {
  const ran = { code: 1, stdout: '', stderr: 'There is no terminal "api".\n' };
  expect([await verdictsOn({}, ran), await verdictsOn({}, { ...ran, code: 0 })]).toEqual([
    ['Your message has ended with an error on build. There is no terminal "api".'],
    ['Your message has arrived on build.'],
  ]);
});

it('a request is asked after at once if its sender was killed, and not while that waits', async () => {
  const awaitedUntil = Date.now() + 60_000;
  expect([
    await verdictsOn({ awaitedUntil, pid: spawnSync(process.execPath, ['--version']).pid }),
    await verdictsOn({ awaitedUntil, pid: process.pid }),
  ]).toEqual([['Your message has arrived on build.'], []]);
});

it('a host that was typed into the file can be removed, and a name that is none is told of', async () => {
  const list = new HostList(folderWith('hosts', [{ name: 'WSL: Ubuntu' }, { name: 'build:2222' }]), fail);
  await list.remove(await list.find('wsl:ubuntu'));
  expect(await list.read()).toEqual([]);
  expect(list.problem).toMatch(
    /^"build:2222" in hosts.json is passed over. .*A port belongs in the ssh config/,
  );
});
