import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NearHome } from '../../support/hosts';
import { claude } from '../../support/transcripts';
import { until } from '../../support/until';
import { askToRun, doubtsIn, hostRowShows, openHostScene, repliesIn } from './hostScene';
import { answering, eventually, expectRefusals, lastToast, writePast } from './scene';

test('a host of the ssh config is added, is given our command, and is removed', async () => {
  const home = new NearHome();
  const far = await home.farHome('build', { hasCommand: false });
  const window = await home.openWindow();
  await answering(window, 'manageHosts', {}, undefined);
  expect(window.ui.asked[0].items.map(({ label }) => label)).toEqual(['build', 'Name one…']);
  await expectRefusals(window, ['retryHost', { host: 'build' }, 'not one of your hosts']);
  expect(far.line.connections).toBe(0);

  await answering(window, 'manageHosts', {}, 'build', undefined);
  await window.run('retryHost', { host: 'BUILD' });
  await eventually(() =>
    expect(window.dashboard.hostTroubles).toEqual([
      {
        host: 'build',
        problem: 'build does not have the ai-workspace command.',
        isTrying: false,
        takesCopy: true,
      },
    ]),
  );
  expect(existsSync(join(far.folder, '.local'))).toBe(false);

  await answering(window, 'copyToHost', { host: 'build' }, 'Copy');
  expect(lastToast(window)).toBe('build is connected. Its agents are in Sessions.');
  await eventually(() => expect(window.dashboard.hostTroubles).toEqual([]));

  await answering(window, 'manageHosts', {}, 'build', 'Remove');
  expect(await home.cli.json('hosts')).toEqual([]);
  expect(window.errors).toHaveLength(1);
});

test("a host's agent is listed, read, found, counted, answered and replied to", async () => {
  const { window, far, api, session, ui } = await openHostScene();
  const { dashboard, sidebar } = window;
  await hostRowShows(window, session, { host: 'build', title: 'api', said: 'Done.', project: 'shop' });
  expect(dashboard.marks[session].unread).toBe(true);

  sidebar.send({ type: 'preview', session });
  await eventually(() =>
    expect(dashboard.preview.messages.map(({ text }) => text)).toEqual(['Work on api', 'Done.']),
  );

  const past = `${writePast(far, 'Mend the ledger').id}@build`;
  sidebar.send({ type: 'search', id: '1', text: 'ledger' });
  await eventually(() =>
    expect(dashboard.search).toMatchObject({
      state: 'done',
      hits: [{ session: { id: past, host: 'build' } }],
    }),
  );
  await window.run('openTranscript', { session: past });
  const [tab] = window.frames.tabs;
  tab.send({ type: 'ready' });
  await eventually(() =>
    expect(tab.state).toMatchObject({
      header: { host: 'build' },
      window: { items: [{ text: 'Mend the ledger' }, {}] },
    }),
  );
  expect(
    await window.app.pages.readText(
      JSON.stringify({ session: past, position: tab.state.window.items[1].position }),
    ),
  ).toBe('Done.');

  api.write(
    claude.reply('Done.', { id: 'm1', model: 'opus', usage: { input_tokens: 70, output_tokens: 5 } }),
  );
  sidebar.send({ type: 'showUsage', view: { days: 7, by: 'session' } });
  await eventually(() =>
    expect(dashboard.usage.report.rows).toMatchObject([
      { session, label: 'api', note: 'Claude · shop · build', input: 70 },
    ]),
  );

  // To read it here marks it there.
  sidebar.send({ type: 'select', session });
  await eventually(() =>
    expect([dashboard.transcript.header.id, dashboard.marks[session]]).toEqual([session, undefined]),
  );

  const { request, decided } = await askToRun(window, api, 'make clean');
  expect([dashboard.needs[0].host, window.app.attention.waitingTitles]).toEqual(['build', ['api · build']]);
  await window.run('goToNextWaiting');
  expect(ui.opened.at(-1)).toEqual({ remote: 'ssh-remote+build', folder: far.shop });
  await expectRefusals(
    window,
    ['reply', { session, text: 'Hurry' }, 'build: Nothing was sent. "api" is at a prompt.'],
    ['forkSession', { session }, 'only in a window on build'],
  );
  sidebar.send({ type: 'answer', request, decision: { kind: 'allow' } });
  expect(JSON.parse(await decided).hookSpecificOutput.decision.behavior).toBe('allow');

  api.write(claude.reply('Clean.'));
  api.register({ status: 'idle' });
  await eventually(() => expect(dashboard.transcript.window.items.at(-1).text).toBe('Clean.'));
  await hostRowShows(window, session, { status: 'idle' });
  sidebar.send({ type: 'reply', id: 'r1', session, text: 'Add tests' });
  expect(await api.takeMessage()).toContain('Add tests');
  await eventually(() => expect(dashboard.replied).toEqual({ r1: 'taken' }));
});

test('rows stay while the line is cut, and a reply across a drop takes effect once or says that it did not', async () => {
  const { window, farWindow, session, line } = await openHostScene();

  // It arrives, and only its answer is lost.
  line.stall('down');
  const first = window.run('reply', { session, text: 'First' });
  await until('the reply there', async () => (await repliesIn(farWindow)).length > 0);
  line.cut();
  line.mend();
  await first;

  // It is held up on its way, and arrives after the host has been asked about it.
  line.stall('up');
  const second = window.run('reply', { session, text: 'Second' });
  await until('the reply in the line', () => line.isHolding && doubtsIn(window).length > 0);
  const deliverLate = line.abandon();
  await expect(second).rejects.toThrow('Your reply to "api" has had no effect on build.');
  const before = line.bytes;
  deliverLate();
  await until('its refusal', () => line.bytes > before);
  expect([await repliesIn(farWindow), doubtsIn(window)]).toEqual([['First'], []]);

  line.cut();
  await hostRowShows(window, session, { status: 'idle', staleSince: expect.any(Number) });
  await expectRefusals(window, [
    'reply',
    { session, text: 'Third' },
    'Nothing was sent. build cannot be reached.',
  ]);
  const next = await window.reload();
  await hostRowShows(next, session, { title: 'api', staleSince: expect.any(Number) });
  await until('its attempt', () => next.dashboard.hostTroubles[0].problem);
  line.mend();
  await next.run('retryHost', { host: 'build' });
  await hostRowShows(next, session, { staleSince: undefined });
});
