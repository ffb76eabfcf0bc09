import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openMessageFiles } from '../../../extension/messages/messageFile';
import type { AppWindow } from '../../support/app';
import {
  answering,
  escapingFirst,
  eventually,
  lastToast,
  makeWait,
  openScene,
  rowShows,
  startOutside,
  startTalked,
  writePast,
} from './scene';

const BEFORE = 'function total() {\n  let sum = 0;\n  return sum;\n}\n';
const AFTER = 'function total() {\n  let sum = 0;\n  sum += tax;\n  return round(sum);\n}\n';
const KEPT = 'The review was not sent, and its comments are kept.';

async function openCart() {
  const scene = await openScene();
  const cart = join(scene.home.shop, 'cart.ts');
  writeFileSync(cart, AFTER);
  const draftsFile = join(scene.window.places.dataFolder, 'comments', 'drafts.json');
  const review = (session: string, title = 'api', window = scene.window) =>
    window.diffs.bringUp(session, title, { file: cart, before: BEFORE });
  return { ...scene, cart, draftsFile, review };
}

/** With the agent `api`, whose diff is in front. */
async function openReview() {
  const scene = await openCart();
  const agent = await startTalked(scene.window, 'api');
  return { ...scene, agent, session: agent.id, diff: scene.review(agent.id) };
}

async function comment(window: AppWindow, document: string, text: string, first = 3, last = first) {
  const id = randomUUID();
  await window.run('saveComment', { comment: id, text, place: { document, first, last } });
  return id;
}

const shownIn = (window: AppWindow) =>
  window.diffs.shown.comments.map(({ text, first }) => `${first} ${text}`);

async function messagesOf(window: AppWindow) {
  const files = openMessageFiles(window.places.dataFolder, window.reportError);
  return (await files.read(window.workspace('shop').id)).messages;
}

test('a review is one message, with each line as it is when it is sent', async () => {
  const { window, home, agent, session, cart, diff } = await openReview();
  await comment(window, cart, 'Round later.\nOr never.', 4, 5);
  await comment(window, cart, 'Which tax?');
  await comment(window, diff.sides[0].document, 'This was fine.', 2);
  writeFileSync(cart, `// One\r\n// Two\r\n${AFTER.replace('tax', 'vat').replaceAll('\n', '\r\n')}`);

  await window.run('sendReview', { session });
  expect([lastToast(window), shownIn(window)]).toEqual(['The review is queued for "api".', []]);
  expect(await agent.takeMessage()).toContain(
    [
      `My review of your changes has 3 comments. Please address each. Paths start at ${home.shop}.`,
      '1. cart.ts:2 (as it was before your change)\n```\n  let sum = 0;\n```\nThis was fine.',
      '2. cart.ts:5 (about there; the quoted code has changed since)\n```\n  sum += tax;\n```\nWhich tax?',
      '3. cart.ts:6-7\n```\n  return round(sum);\n}\n```\nRound later.\nOr never.',
    ].join('\n\n'),
  );
  await expect(window.run('sendReview', { session })).rejects.toThrow('There are no unsent comments.');
});

test('an excerpt gives the lines of its file, and odd names and code stay text', async () => {
  const { window, home, session } = await openReview();
  const file = join(home.folder, 'two\nlines.md');
  const excerpt = { file, before: 'a\nold\n', after: 'a\n```sh\n', lines: [40, 41] };
  const [before, after] = window.diffs.bringUp(session, 'api', excerpt).sides;
  await comment(window, after.document, 'Why a fence?', 2);
  await comment(window, before.document, 'Keep it.', 2);
  expect(shownIn(window)).toEqual(['2 Why a fence?', '2 Keep it.']);

  await window.run('sendReview', { session });
  const [{ text }] = await messagesOf(window);
  const path = join(home.folder, 'two lines.md');
  expect(text).toContain(
    `${path}:41 (about there; the quoted code has changed since)\n\`\`\`\`\n\`\`\`sh\n\`\`\`\`\n`,
  );
  expect(text).toContain(`${path}:41 (about there, as it was before your change)`);
});

test('a comment is edited, left as it was, and deleted', async () => {
  const { window, session, cart } = await openReview();
  const id = await comment(window, cart, 'First');
  await window.run('saveComment', {
    comment: id,
    text: 'First',
    place: { document: cart, first: 3, last: 3 },
  });
  await window.run('editComment', { comment: id });
  expect(window.diffs.shown.comments).toMatchObject([{ isBeingEdited: true }]);
  await expect(window.run('sendReview', { session })).rejects.toThrow('A comment is being edited.');
  await window.run('cancelComment', { comment: id });
  expect(window.diffs.shown.comments).toMatchObject([{ isBeingEdited: false, text: 'First' }]);

  await window.run('editComment', { comment: id });
  await window.run('saveComment', { comment: id, text: 'Second\n' });
  expect(window.diffs.shown.comments).toMatchObject([{ isBeingEdited: false, text: 'Second' }]);
  await window.run('deleteComment', { comment: id });
  expect(window.diffs.shown).toEqual({ comments: [], sessions: new Set() });
  await expect(window.run('saveComment', { comment: id, text: 'Third' })).rejects.toThrow('sent or deleted');
  await comment(window, cart, ' \n');
  expect(shownIn(window)).toEqual([]);
  await expect(comment(window, `${cart}.other`, 'Here?')).rejects.toThrow('in no open diff');
});

test('drafts show again in a new window and a new diff, and follow their lines', async () => {
  const { window, cart, review } = await openCart();
  const [before] = review('one').sides;
  await comment(window, cart, 'New', 4);
  await comment(window, before.document, 'Old');
  const next = await window.reload();
  writeFileSync(cart, `// Cart\n${AFTER}`);
  next.diffs.bringUp('one', 'api', { file: cart, before: `\n\n${BEFORE}` });
  await eventually(() => expect(shownIn(next)).toEqual(['5 New', '5 Old']));

  // They would still be sent, so they stay in reach when their file has left the diff.
  next.diffs.bringUp('one', 'api');
  expect(next.diffs.shown.comments).toMatchObject([
    { document: cart, heading: 'api' },
    { document: cart, heading: 'api · on code that has changed since' },
  ]);
  next.diffs.closeFront();
  expect(next.diffs.shown).toEqual({ comments: [], sessions: new Set(['one']) });
});

test('two agents’ comments on one file stay apart', async () => {
  const { window, cart, session, review } = await openReview();
  await comment(window, cart, 'For api');
  review('other', 'web');
  expect(shownIn(window)).toEqual([]);
  await comment(window, cart, 'For web');
  expect(shownIn(window)).toEqual(['3 For web']);
  review(session);
  expect(shownIn(window)).toEqual(['3 For api']);

  await escapingFirst(window, 'sendReview', {}, 'api');
  const [{ text }] = await messagesOf(window);
  expect([text.includes('For api'), text.includes('For web')]).toEqual([true, false]);
  await expect(window.run('sendReview', { session })).rejects.toThrow('This session has no unsent comments.');
  window.diffs.closeFront();
  expect(shownIn(window)).toEqual(['3 For web']);

  await answering(window, 'discardReview', { session: 'other' }, undefined);
  expect(shownIn(window)).toEqual(['3 For web']);
  await answering(window, 'discardReview', { session: 'other' }, 'Discard');
  expect(shownIn(window)).toEqual([]);
});

test('neither two clicks, two windows nor a crash before the drafts went send it twice', async () => {
  const { window, home, session, cart, draftsFile, review } = await openReview();
  await comment(window, cart, 'Once');
  const other = await home.openWindow();
  review(session, 'api', other);
  await eventually(() => expect(shownIn(other)).toEqual(['3 Once']));
  const unsent = readFileSync(draftsFile);

  await Promise.all([window, window, other].map((each) => each.click('sendReview', { session })));
  await eventually(() => expect([shownIn(window), shownIn(other)]).toEqual([[], []]));
  writeFileSync(draftsFile, unsent);
  await window.run('sendReview', { session });
  expect(await messagesOf(window)).toHaveLength(1);
});

test('drafts that outlived a cancelled message are sent anew', async () => {
  const { window, agent, session, cart, draftsFile } = await openReview();
  agent.register({ status: 'busy' });
  await rowShows(window, 'api', { status: 'working' });
  await comment(window, cart, 'Again');
  const unsent = readFileSync(draftsFile);
  await window.run('sendReview', { session });
  const [{ id }] = await messagesOf(window);
  await window.run('cancelDispatch', { workspace: 'shop', dispatch: id });
  writeFileSync(draftsFile, unsent);
  await window.run('sendReview', { session });
  expect((await messagesOf(window)).map(({ state }) => state)).toEqual(['cancelled', 'queued']);
});

test('a message that cannot be saved leaves the drafts', async () => {
  const { window, session, cart } = await openReview();
  await comment(window, cart, 'Stay');
  const messages = join(window.places.dataFolder, 'orch', window.workspace('shop').id, 'messages.json');
  mkdirSync(messages, { recursive: true });
  await window.click('sendReview', { session });
  expect(window.ui.toasts).toMatchObject([{ level: 'error', message: expect.stringContaining(KEPT) }]);
  expect(shownIn(window)).toEqual(['3 Stay']);
  rmSync(messages, { recursive: true });
  await window.run('sendReview', { session });
  expect(await messagesOf(window)).toHaveLength(1);
});

test('a past session is offered to be resumed, and then takes the review', async () => {
  const { window, home, ui, cart, review } = await openCart();
  await window.run('createWorkspace', { name: 'shop' });
  const { id: session } = writePast(home, 'Taxes');
  review(session);
  await comment(window, cart, 'Which tax?');
  await window.click('sendReview', { session });
  expect(lastToast(window)).toBe(`AI Workspace: ${KEPT} The session is not running.`);
  await ui.press('Copy Review');
  expect(ui.clipboard).toContain('1. cart.ts:3\n```\n  sum += tax;\n```\nWhich tax?');

  await ui.press('Resume');
  const agent = await window.claudeIn(window.workspace('shop').terminals[0].name);
  await window.run('sendReview', { session });
  expect(await agent.takeMessage()).toContain('Which tax?');
});

test('says why another session takes no review, and keeps it', async () => {
  const { window, home, ui, agent, session, cart, review } = await openReview();
  await makeWait(window, 'api', agent);
  const outside = await startOutside(home, window);
  for (const [id, why, buttons] of [
    [session, 'is at a prompt. Answer that first.', ['Go to Session', 'Copy Review']],
    [outside.id, 'runs outside the editor.', ['Copy Review']],
    ['gone', 'Its conversation was not found.', ['Copy Review']],
  ] as const) {
    review(id);
    await comment(window, cart, 'Stay');
    await window.click('sendReview', { session: id });
    expect(lastToast(window)).toContain(why);
    expect(ui.toasts.at(-1).buttons.map(({ title }) => title)).toEqual(buttons);
    expect(shownIn(window)).toEqual(['3 Stay']);
  }
  expect(await messagesOf(window)).toEqual([]);
});

test('a review past the limit quotes less, and is refused if that is not enough', async () => {
  const { window, session, cart } = await openReview();
  writeFileSync(cart, Array.from({ length: 16 }, (_, index) => `${index} `.repeat(100)).join('\n'));
  await comment(window, cart, 'a'.repeat(40_000), 1, 16);
  const second = await comment(window, cart, 'b'.repeat(40_000), 1, 16);
  await expect(window.run('sendReview', { session })).rejects.toThrow('and a message takes 64000.');
  expect(shownIn(window)).toHaveLength(2);

  await window.run('saveComment', { comment: second, text: 'b'.repeat(22_000) });
  await window.run('sendReview', { session });
  const [{ text }] = await messagesOf(window);
  expect(text).toContain(`0 0\n…\n\`\`\`\n${'b'.repeat(22_000)}`);
});

test('a damaged file of drafts is told of and set aside, and a newer one is left alone', async () => {
  const { window, cart, draftsFile, review } = await openCart();
  review('one');
  await comment(window, cart, 'Stay');
  writeFileSync(draftsFile, '{"version": 1, "dra');
  await eventually(() => expect(lastToast(window)).toContain('drafts.json cannot be read'));
  await comment(window, cart, 'More', 4);
  expect(shownIn(window)).toEqual(['3 Stay', '4 More']);

  writeFileSync(draftsFile, '{"version": 2}');
  await expect(comment(window, cart, 'No')).rejects.toThrow('saved by a newer AI Workspace');
  expect(readFileSync(draftsFile, 'utf8')).toBe('{"version": 2}');
});
