import { leaveFree, refuseWrites } from './machine';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { AuditLog } from '../../../extension/messages/auditLog';
import { openMessageFiles } from '../../../extension/messages/messageFile';
import { MessageQueue } from '../../../extension/messages/queue';
import { KeptCopies } from '../../../extension/history/kept/keptCopies';
import { parseSnapshot } from '../../../extension/snapshots/format';
import { readSnapshot, SnapshotStore } from '../../../extension/snapshots/store';
import { messageOf } from '../../../extension/system/errors';
import { tellOfFaults } from '../../../extension/system/faults';
import { addTerminal } from '../../../extension/workspaces/edits';
import { fixture, plainTerminal, scratchFolder, uuid, workspace } from '../../support/builders';
import { claudeTurns, writeClaude } from '../../support/transcripts';
import { threadUser } from '../threads/user';
import { rename, storageWith } from '../workspaces/storage';

const shop = workspace('shop', [plainTerminal('api')]);
const failureOf = (work: Promise<unknown>) => work.then(() => 'It succeeded.', messageOf);

describe.for([
  ['a disk that fills up in mid-write', (folder) => leaveFree(folder, 20), 'The disk is full'],
  ['a full disk', (folder) => refuseWrites(folder, 'ENOSPC'), 'The disk is full'],
  ['a read-only disk', (folder) => refuseWrites(folder, 'EROFS'), 'The disk is read-only'],
  ['a folder that may not be written', (folder) => refuseWrites(folder, 'EACCES'), 'Access was denied'],
])('%s', ([, strike, advice]) => {
  it('refuses an edit, holds a deferred one, and leaves the file whole', async () => {
    const { folder, open, onDisk } = await storageWith(shop);
    const { store } = await open();
    const mend = strike(folder);

    expect(await failureOf(store.update('shop', addTerminal(plainTerminal('web'))))).toContain(advice);
    store.updateSoon('shop', rename('Store'));
    await store.flush();
    expect(store.problems).toEqual([{ kind: 'unsaved', reason: expect.stringContaining(advice) }]);
    expect([onDisk('shop'), (await open()).store.get('shop')]).toEqual([shop, shop]);

    mend();
    await store.flush();
    expect([store.problems, onDisk('shop')]).toEqual([[], { ...shop, name: 'Store' }]);
    await expect.poll(() => readdirSync(join(folder, 'workspaces'))).toEqual(['shop.json']);
  });

  it('refuses a message, and keeps those before it', async () => {
    const folder = scratchFolder();
    const messageFiles = openMessageFiles(folder, vi.fn());
    const messageQueue = new MessageQueue({ messageFiles, audit: new AuditLog(folder, vi.fn()) });
    const post = (id: string) =>
      messageQueue.post('shop', { id, kind: 'note', to: shop.terminals[0], text: id });
    await post('before');
    const mend = strike(folder);
    expect(await failureOf(post('during'))).toContain(advice);

    mend();
    await post('after');
    expect((await messageFiles.read('shop')).messages.map(({ id }) => id)).toEqual(['before', 'after']);
  });

  it('keeps the last snapshot', async () => {
    const folder = scratchFolder();
    const snapshotStore = new SnapshotStore(folder, folder);
    const snapshot = parseSnapshot(fixture('stored/snapshot-v1.json'));
    const later = { ...snapshot, created: new Date().toISOString() };
    await snapshotStore.save(snapshot, { automatic: false });
    const mend = strike(folder);
    expect(await failureOf(snapshotStore.save(later, { automatic: false }))).toContain(advice);
    expect(await readSnapshot(snapshotStore.latest)).toEqual(snapshot);

    mend();
    await snapshotStore.save(later, { automatic: false });
    expect(await readSnapshot(snapshotStore.latest)).toEqual(later);
  });

  it("leaves a thread's README as it was", async () => {
    const { threads, run, everything, read } = threadUser();
    await run('create', { name: 'cart' });
    const before = everything();
    const mend = strike(threads);
    const park = () => run('park', { thread: 'cart', topic: 'Refunds' });
    expect(await failureOf(park())).toContain(advice);
    await expect.poll(everything).toEqual(before);

    mend();
    await park();
    expect(read('cart/README.md')).toContain('Refunds');
  });
});

it('an edit is made once, although there was no room for its spare copy', async () => {
  const { folder, open, onDisk } = await storageWith(shop);
  const { store } = await open();
  leaveFree(join(folder, 'last-good'), 0);
  store.updateSoon('shop', addTerminal(plainTerminal('web')));
  await store.flush();
  expect([store.problems, store.get('shop')]).toEqual([[], onDisk('shop')]);
  expect(onDisk('shop').terminals).toHaveLength(2);
});

it('the audit log catches up in order, and the user is told once', async () => {
  const folder = scratchFolder();
  const tell = vi.fn();
  const audit = new AuditLog(folder, tellOfFaults(tell));
  const mend = refuseWrites(folder, 'ENOSPC');
  for (const text of ['first', 'second']) await audit.record('shop', { event: 'report', text });
  expect(tell).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('The disk is full'));

  mend();
  await audit.flush();
  await audit.record('shop', { event: 'report', text: 'third' });
  const lines = readFileSync(audit.fileOf('shop'), 'utf8').trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).text)).toEqual(['first', 'second', 'third']);
});

it('a copy of a transcript that does not fit gives its space back, and is made later', async () => {
  const [dataFolder, home] = [scratchFolder(), scratchFolder()];
  const transcript = writeClaude(home, uuid('a'), claudeTurns(10));
  const copies = new KeptCopies(dataFolder);
  const mend = leaveFree(dataFolder, 200);
  expect(await failureOf(copies.keep('a', transcript, home))).toContain('The disk is full');
  expect(readdirSync(join(dataFolder, 'kept', 'a'))).toEqual(['place']);

  mend();
  await copies.keep('a', transcript, home);
  expect(await copies.sizeOf('a')).toBe(readFileSync(transcript).length);
});
