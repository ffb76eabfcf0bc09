import { expect, test } from 'vitest';
import { parseSince } from '../../../extension/system/since';

const now = new Date(2026, 2, 14, 15, 30);
const march13 = new Date(2026, 2, 13).getTime();

test.for([
  ...[
    '2026-03-13',
    ' 2026/3/13 ',
    '20260313',
    '13.03.2026',
    '3/13/2026',
    '13 March 2026',
    'Mar 13th, 2026',
    'Yesterday',
  ].map((typed) => [typed, march13]),
  ['2026-03-13 9:05', new Date(2026, 2, 13, 9, 5).getTime()],
  ['2026-03-13T09:05:01.000Z', Date.UTC(2026, 2, 13, 9, 5, 1)],
  ['2026-03-13T09:05+07:00', Date.UTC(2026, 2, 13, 2, 5)],
  ['3/3/2026', new Date(2026, 2, 3).getTime()],
  ['12h', now.getTime() - 12 * 3_600_000],
  ['2 weeks ago', now.getTime() - 14 * 86_400_000],
])('%j is a time', ([typed, value]) => {
  expect(parseSince(typed, now)).toEqual({ ok: true, value });
});

test.for([
  ['03/04/2026', 'can be 2026-04-03 or 2026-03-04'],
  ...['2026-02-30', '13/3/26', '7', 'soon', '', '2026-03-13 25:00'].map((typed) => [typed, 'is not a date']),
])('%j is refused', ([typed, reason]) => {
  expect(parseSince(typed, now)).toEqual({ ok: false, reason: expect.stringContaining(reason) });
});
