import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { uuid } from '../../support/builders';
import { claude, writeClaude } from '../../support/transcripts';
import { eventually, openShop } from './scene';

const DAY_MS = 86_400_000;
const paid = (id: string, input_tokens: number, at = Date.now()) =>
  claude.reply(
    'ok',
    { id, model: 'opus', usage: { input_tokens } },
    { timestamp: new Date(at).toISOString() },
  );

test('Show Usage opens the wide tab at its usage, which follows an agent as it spends', async () => {
  const { home, window } = await openShop();
  const [past, expired] = [uuid('a'), uuid('b')];
  writeClaude(home.claudeFolder, past, [claude.user('Old work'), paid('m1', 500, Date.now() - 2 * DAY_MS)]);
  const gone = writeClaude(home.claudeFolder, expired, [
    claude.user('Older'),
    paid('m2', 70, Date.now() - 200 * DAY_MS),
  ]);
  const api = await window.startClaude('api');
  await window.run('showUsage');
  await window.run('showUsage');
  const [page, ...others] = window.frames.tabs;
  page.send({ type: 'ready' });
  await eventually(() => expect(page.state).toMatchObject({ isUsageWanted: true, usage: null }));
  expect(others).toEqual([]);

  page.send({ type: 'showUsage', view: { days: 7, by: 'session' }, session: past });
  await eventually(() =>
    expect(page.state.usage.report).toMatchObject({
      rows: [{ label: 'Old work', note: 'Claude · shop', session: past, input: 500 }],
      selected: { session: past, input: 500 },
      steps: [0, 0, 0, 0, 500, 0, 0].map((input) => ({ input })),
      recent: [],
    }),
  );
  expect(page.state.isUsageWanted).toBe(false);

  api.write(claude.user('Go'), paid('m3', 9));
  await eventually(() =>
    expect(page.state.usage.report).toMatchObject({
      total: { input: 509 },
      recent: [{ label: 'api', input: 9 }],
    }),
  );

  rmSync(gone);
  page.send({ type: 'showUsage' });
  await eventually(() => expect(page.state.usage).toBeNull());
  page.send({ type: 'showUsage', view: { by: 'session' } });
  await eventually(() =>
    expect(page.state.usage.report).toMatchObject({ step: 'month', total: { input: 579 } }),
  );
  expect(page.state.usage.report.rows[1]).toMatchObject({ label: expired, session: undefined, input: 70 });
});
