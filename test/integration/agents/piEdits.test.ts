// `edits.jsonl` has one turn of Pi 1.11.0 for each file of `editedFiles.json`, which has their bytes before and after.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pi } from '../../../extension/agents/pi';
import { planCommit } from '../../../extension/changes/planCommit';
import { planUndo } from '../../../extension/changes/planUndo';
import { subjectOf } from '../../../extension/changes/subject';
import { doneIn } from '../../../extension/changes/turns';
import { WorkMaker } from '../../../extension/changes/work';
import { scratchFolder } from '../../support/builders';
import { SHOP } from '../../support/transcripts';
import { scratchRepository, write } from '../worktrees/repository';
import { call, fixture, placeText, reply, result, sessionText, user } from './piFiles';

const FILES: Record<string, { before: string | null; after: string }> = JSON.parse(
  fixture('editedFiles.json'),
);
const sideOf = (side: 'before' | 'after', without: string[] = []): Record<string, string> =>
  Object.fromEntries(
    Object.entries(FILES).flatMap(([name, file]) =>
      file[side] === null || without.includes(name) ? [] : [[name, file[side]]],
    ),
  );

async function follow(text: string, home = scratchFolder()) {
  const archive = pi.openArchive(home);
  const transcript = await archive.find(placeText(home, text));
  const follower = await archive.followDeeds(transcript, 'whole');
  return { transcript, deeds: () => follower.read(transcript, true) };
}

async function edited(name = 'edits.jsonl') {
  const { root, repo } = scratchRepository(sideOf('before'));
  write(repo, sideOf('after'));
  const text = fixture(name)
    .replaceAll(SHOP, repo)
    .replace(/\d{4}-[\d-]+T[\d:.]+Z/g, new Date().toISOString());
  const { transcript, deeds } = await follow(text, root);
  const work = await new WorkMaker().make(await deeds(), new Set());
  const subject = await subjectOf({ cwd: repo, transcript, home: { agent: 'pi', folder: root } }, work);
  return { subject, turnOf: (file) => subject.edits.find(({ path }) => path === join(repo, file)).turn };
}

/** With lone carriage returns; written over unseen; edited by a script, in one turn with the last. */
const INEXACT = ['cr.txt', 'over.txt', 'script.txt', 'made.txt'];

test('an undo gives back the very bytes, or is refused', async () => {
  const { subject, turnOf } = await edited();
  const undone = {};
  for (const name of Object.keys(FILES))
    undone[name] = await planUndo(subject, turnOf(name)).then(
      ([rewrite]) => rewrite.after?.text ?? null,
      () => 'refused',
    );
  expect(undone).toEqual({
    ...sideOf('before'),
    'sub/new.txt': null,
    ...Object.fromEntries(INEXACT.map((name) => [name, 'refused'])),
  });
});

test('a commit has the very bytes', async () => {
  const { subject } = await edited();
  const edits = subject.edits.filter(({ path }) => !INEXACT.includes(subject.nameOf(path)));
  const { files } = await planCommit({ ...subject, edits }, undefined);
  expect(Object.fromEntries(files.map(({ path, text }) => [subject.nameOf(path), text]))).toEqual(
    sideOf('after', INEXACT),
  );
});

test('an edit of 0.73.1, which records no patch, is counted and not undone', async () => {
  const { subject } = await edited('editsOld.jsonl');
  expect(subject.tally).toMatchObject({ files: 1, added: 1, removed: 2 });
  await expect(planUndo(subject, 1)).rejects.toThrow('Nothing was undone');
});

const outline = ({ edits, turns }) => ({
  edits: edits.map(({ path, turn }) => `${turn} ${path}`),
  commands: turns.reduce((sum, turn) => sum + turn.shellCommands, 0),
  rewound: turns.filter(({ isRewound }) => isRewound).map(({ prompt }) => prompt),
});

test.for([
  [
    'branches.jsonl',
    {
      edits: [`2 ${SHOP}/cart.txt`, `2 ${SHOP}/notes.md`],
      commands: 2,
      rewound: ['wrong turn', 'second wrong turn'],
    },
  ],
  ['clone.jsonl', { edits: [`8 ${SHOP}/fork.txt`], commands: 0, rewound: [] }],
] as const)('%s: failed, blocked and inherited calls do not count', async ([name, expected]) => {
  const { deeds } = await follow(fixture(name));
  expect(outline(doneIn(await deeds()))).toEqual(expected);
});

test('calls with one id are told apart, and a branch that is returned to stands again', async () => {
  const writing = (path) => [call('write', { path, content: 'x' }), result('write')];
  const entries = [user('a'), ...writing('a'), { ...user('b'), parentId: null }, ...writing('b')];
  const before = sessionText('s', entries);
  const { transcript, deeds } = await follow(before);
  const edits = [`1 ${SHOP}/a`, `2 ${SHOP}/b`];
  expect(outline(doneIn(await deeds()))).toMatchObject({ edits, rewound: ['a'] });

  const after = sessionText('s', [...entries, { ...user('c'), parentId: 'e2' }, reply('ok')]);
  appendFileSync(transcript.file, after.slice(before.length));
  expect(outline(doneIn(await deeds()))).toMatchObject({ edits, rewound: ['b'] });
});

test("a script's edit counts as a command where its arguments were too large to be recorded", async () => {
  const calls = [
    { name: 'write', status: 'ok', argumentsBytes: 9000 },
    { name: 'write', status: 'error', arguments: { path: 'a', content: 'x' } },
    { name: 'write', status: 'ok', arguments: { path: 'b', content: 'x' } },
  ];
  const failed = result('codemode', 'Script failed', { isError: true, nestedCalls: { calls } });
  const { deeds } = await follow(sessionText('s', [user('Go'), failed]));
  expect(outline(doneIn(await deeds()))).toMatchObject({ edits: [`1 ${SHOP}/b`], commands: 1 });
});
