import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { Drafts } from '../../extension/handover/drafts';
import { handoversIn, linksOf } from '../../extension/handover/links';
import { readNotes } from '../../extension/history/notes';
import { FIXTURES, uuid } from '../support/builders';

const folder = join(FIXTURES, 'stored', 'handover-v1');

it('a stored brief opens whole', async () => {
  const drafts = new Drafts(folder);
  const draft = await drafts.find(uuid('a'));
  expect(draft).toEqual(JSON.parse(readFileSync(join(dirname(drafts.fileOf(draft)), 'draft.json'), 'utf8')));
  expect(await drafts.textOf(draft)).toBe('My words\n');
});

it('a stored handover links both conversations, with no workspace or message left', async () => {
  const handovers = handoversIn(await readNotes(folder), []);
  expect(linksOf(handovers, { messagesIn: () => [], isLive: () => false })).toMatchObject({
    [uuid('a')]: [{ text: 'Continued in Codex', session: uuid('b') }],
    [uuid('b')]: [{ text: 'Continued from Claude', session: uuid('a') }],
  });
});
