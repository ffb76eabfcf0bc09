// Users have files like these. A later format gets a sample of its own, and these stay as they are.
// Those of workspaces, messages, proposals, threads and usage are opened beside their features.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { extrasNameOf } from '../../extension/agents';
import { SeenStore } from '../../extension/attention/seenStore';
import { Drafts } from '../../extension/changes/comments/drafts';
import { openChangeNotes } from '../../extension/changes/notes';
import { AuditEntry, AuditLog, lineOf } from '../../extension/messages/auditLog';

import { KeptCopies } from '../../extension/history/kept/keptCopies';
import { openRecords } from '../../extension/snapshots/recovery/record';
import { RoleDescriptions } from '../../extension/launch/roles/descriptions';
import { LaunchFiles } from '../../extension/launch/launchFiles';
import { PastLaunches } from '../../extension/sessions/pastLaunches';
import { rowsOf } from '../../extension/snapshots/format';
import { FlagSigner } from '../../extension/snapshots/flagSigner';
import { readSnapshot, SnapshotStore } from '../../extension/snapshots/store';
import { TrustedCommands } from '../../extension/terminals/startCommands/trust';
import { fingerprintOf } from '../../extension/system/fingerprint';
import { PresenceFiles } from '../../extension/windows/presence';
import { Receipts } from '../../extension/cli/hosts/receipts';
import { HostList } from '../../extension/hosts/list';
import { Doubts } from '../../extension/hosts/once';
import { openHolders } from '../../extension/holder';
import { bootId } from '../../extension/system/thisMachine';
import { createProcesses } from '../../extension/system/processes';
import { FIXTURES, FOLDER, scratchFolder, uuid } from '../support/builders';

const fail = (error: unknown) => expect.fail(String(error));

function copyOf(
  sample: 'changes-v1' | 'v1-storage' | 'v1-shared' | 'launches-v1' | 'comments-v1' | 'held-v1' | 'hosts-v1',
) {
  const folder = scratchFolder();
  cpSync(join(FIXTURES, 'stored', sample), folder, { recursive: true });
  const text = (path: string) => readFileSync(join(folder, path), 'utf8');
  return { folder, text, json: (path: string) => JSON.parse(text(path)) };
}

function disposed<Part extends { dispose(): unknown }>(part: Part): Part {
  onTestFinished(() => void part.dispose());
  return part;
}

it('an audit log opens whole, and is added to', async () => {
  const { folder, text } = copyOf('v1-storage');
  const before = text('orch/shop/audit.log');
  const entries = before
    .trimEnd()
    .split('\n')
    .map((line) => AuditEntry.parse(JSON.parse(line)));
  expect(entries.map(lineOf).join('')).toBe(before);

  await new AuditLog(folder, fail).record('shop', { event: 'report', text: 'More' });
  expect(text('orch/shop/audit.log').split(before)).toEqual(['', expect.stringContaining('More')]);
});

it("a role's description opens whole", async () => {
  const { folder, text } = copyOf('v1-storage');
  expect(await disposed(new RoleDescriptions(folder, fail)).read('api')).toBe(text('roles/api.md').trim());
});

it('the record of what was open opens whole', async () => {
  const { folder, json } = copyOf('v1-storage');
  const stored = json('recovery/open.json');
  expect(await disposed(openRecords(folder, fail)).read('open')).toEqual(stored);
});

it('a past launch opens whole, and its key is still recognised', async () => {
  const { folder, json } = copyOf('launches-v1');
  const launch = await new PastLaunches(folder).find('claude', uuid('a'));
  expect(launch).toEqual(json(`launches/claude-${uuid('a')}.json`));
  expect(fingerprintOf('ANTHROPIC_AUTH_TOKEN', 'sesame')).toBe(launch.startedWith.keys.ANTHROPIC_AUTH_TOKEN);
});

it('unsent comments open whole, and an edit keeps what it does not know', async () => {
  const { folder, json } = copyOf('comments-v1');
  const stored = json('comments/drafts.json');
  const drafts = disposed(new Drafts(folder, fail));
  expect(await drafts.read()).toEqual(stored.drafts);
  await drafts.remove([stored.drafts[0]]);
  expect(json('comments/drafts.json')).toEqual({ ...stored, drafts: [stored.drafts[1]] });
});

it('a trusted command is still trusted', async () => {
  const trusted = new TrustedCommands(copyOf('v1-storage').folder);
  expect(await trusted.has({ command: 'npm run dev', folder: FOLDER })).toBe(true);
});

it('an agent that was launched before an update keeps its token', async () => {
  const { folder, json } = copyOf('v1-storage');
  const launchFiles = new LaunchFiles({ dataFolder: folder, editorId: 'code' });
  expect(await launchFiles.read('api')).toEqual(json(`kits/${extrasNameOf('api')}/launch.json`));
  expect(await launchFiles.accepts('api', 'sample')).toBe(true);
});

it('a kept transcript goes back whole', async () => {
  const { folder, text } = copyOf('v1-storage');
  const [copies, id] = [new KeptCopies(folder), uuid('a')];
  await copies.putBack(id, join(folder, 'home'));
  expect(text(`home/projects/-home-dev-shop/${id}.jsonl`)).toBe(text(`kept/${id}/transcript.jsonl`));
  expect(await copies.holderOf(id)).toBe('api');
});

it('a snapshot opens whole, with its seal and its private values', async () => {
  const { folder, json } = copyOf('v1-shared');
  const snapshot = await readSnapshot(new SnapshotStore(folder, folder).latest);
  expect(snapshot).toEqual({ ...json('snapshots/latest.json'), badRows: [] });

  const [[row], flagSigner] = [rowsOf(snapshot), await FlagSigner.open(folder)];
  expect(flagSigner.hasSignedFlags(row)).toBe(true);
  expect(await flagSigner.privateValues.reveal(row.flags)).toEqual([
    '--search',
    '--config=model_verbosity="low"',
  ]);
});

it('named snapshots stay remembered', async () => {
  const { folder, json } = copyOf('v1-shared');
  const another = join(folder, 'monday.json');
  await new SnapshotStore(folder, folder).remember(another);
  expect(json('snapshots/named.json')).toEqual([another, '/home/dev/friday.json']);
});

it('what the user has seen and been told stays so', async () => {
  const { folder, json } = copyOf('v1-shared');
  const { seen, told } = json('attention/notes.json');
  const seenStore = disposed(new SeenStore(folder, fail));
  await seenStore.reload();
  expect(seenStore.hasSeen(uuid('a'), seen[uuid('a')])).toBe(true);
  expect(await seenStore.claim(Object.keys(told)[0])).toBe(false);
});

it("a window's record opens whole", async () => {
  const { folder, json } = copyOf('v1-shared');
  expect(await new PresenceFiles(folder).readAll()).toEqual([json('windows/first.json')]);
});

it('the marks and the undone turns of a session open whole', async () => {
  const { folder, json } = copyOf('changes-v1');
  const notes = await disposed(openChangeNotes(folder, fail)).read(uuid('a'));
  expect(notes).toEqual(json('changes/4242a3bcf13673bba791a95451c6edd9.json'));
});

it("reads the record of an earlier build's holder", async () => {
  const { folder: dataFolder, text } = copyOf('held-v1');
  const file = 'held/0a1b2c3d.json';
  writeFileSync(
    join(dataFolder, file),
    JSON.stringify({ ...JSON.parse(text(file)), host: hostname(), boot: bootId() }),
  );
  const processes = createProcesses(process.platform);
  const holders = openHolders({
    dataFolder,
    bundleFolder: FOLDER,
    platform: 'linux',
    processes,
    reportError: fail,
  });
  expect((await holders.read()).ended).toMatchObject([{ terminalId: 'api', exit: { code: 7 } }]);
});

it('hosts open whole, and a reply that was in doubt is settled by its receipt', async () => {
  const { folder } = copyOf('hosts-v1');
  expect(await new HostList(folder, fail).read()).toEqual(['build', 'wsl:Ubuntu']);
  const receipts = new Receipts(folder, fail);
  const told = [];
  const connection = { host: 'build', ask: (_name, { once }) => receipts.settle(once) };
  await new Doubts(folder, fail).settle(connection, (verdict) => told.push(verdict));
  expect(told).toEqual([
    { hasArrived: true, message: 'Your reply to "api" has arrived on build.', text: 'Add tests' },
  ]);
});
