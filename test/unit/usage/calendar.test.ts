import { afterEach, expect, test, vi } from 'vitest';
import { stepAround } from '../../../extension/system/calendar';
import { reportUsage } from '../../../extension/usage/report';
import { NO_TOKENS } from '../../../shared/usage';

afterEach(() => void vi.unstubAllEnvs());

test.for([
  ['Europe/Berlin', '2026-03-29T12:00Z', 'day', '2026-03-28T23:00Z', '2026-03-29T22:00Z'],
  ['Europe/Berlin', '2026-10-25T01:30Z', 'hour', '2026-10-25T01:00Z', '2026-10-25T02:00Z'],
  ['America/Santiago', '2026-09-06T12:00Z', 'day', '2026-09-06T04:00Z', '2026-09-07T03:00Z'],
  ['Asia/Kolkata', '2026-03-04T10:10Z', 'hour', '2026-03-04T09:30Z', '2026-03-04T10:30Z'],
  ['Asia/Tokyo', '2026-12-31T16:00Z', 'month', '2026-12-31T15:00Z', '2027-01-31T15:00Z'],
] as const)('in %s, %s lies in the %s from %s', ([zone, at, step, ...expected]) => {
  vi.stubEnv('TZ', zone);
  expect(stepAround(Date.parse(at), step)).toEqual(expected.map(Date.parse));
});

test.for([
  [1, 0, 'hour', 25],
  [7, 0, 'day', 7],
  [90, 0, 'day', 90],
  [undefined, 0, 'day', 7],
  [undefined, 40, 'day', 41],
  [undefined, 400, 'month', 14],
  [undefined, 20_000, 'month', 120],
] as const)(
  '%s days, with the first reply %s days ago, are charted by the %s',
  async ([days, ago, step, length]) => {
    vi.stubEnv('TZ', 'Europe/Berlin');
    const now = Date.parse('2026-10-25T12:00Z');
    const cell = {
      ...NO_TOKENS,
      from: now - ago * 86_400_000,
      agent: 'claude',
      sessionId: 'a',
      cwd: undefined,
      model: undefined,
    };
    const history = { countUsage: async () => ({ cells: [[cell], []], problems: [] }) };
    const request = {
      view: { days, by: 'model' },
      session: undefined,
      titlesFor: async () => new Map(),
    } as const;
    const { report } = await reportUsage(history, request, now);
    expect([report.step, report.steps.length]).toEqual([step, length]);
  },
);
