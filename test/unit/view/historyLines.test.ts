import { expect, it } from 'vitest';
import { arrangeHistory } from '../../../extension/view/historyLines';
import { HistoryView } from '../../../shared/sessions';
import { dayInWords, startOfDays } from '../../../shared/days';

const [shop, blog] = ['shop', 'blog'].map((label) => ({ id: label, label }));
const at = (time: string) => Date.parse(`2026-03-${time}:00Z`);
const entries = [
  { id: 'live', agent: 'claude', project: shop, updatedAt: at('05T12:00') },
  { id: 'a', agent: 'claude', project: blog, updatedAt: at('05T00:30') },
  { id: 'b', agent: 'codex', project: shop, updatedAt: at('04T23:30') },
  { id: 'hid', agent: 'claude', project: shop, updatedAt: at('04T12:00') },
  { id: 'c', agent: 'claude', project: blog, updatedAt: at('04T09:00') },
  { id: 'pin', agent: 'claude', project: shop, updatedAt: at('02T09:00') },
  { id: 'd', agent: 'claude', updatedAt: at('01T09:00') },
];
const marks = {
  isLive: (id) => id === 'live',
  isHidden: (id) => id === 'hid',
  isPinned: (id) => id === 'pin' || id === 'hid',
};

it.each([
  [{}, 'pinned:1 pin 03-05:1 a 03-04:2 b c 03-01:1 d', 5, 1],
  [{ zoneOffset: -420 }, 'pinned:1 pin 03-05:2 a b 03-04:1 c 03-01:1 d', 5, 1],
  [{ groupBy: 'project' }, 'pinned:1 pin blog:2 a c shop:1 b project:1 d', 5, 1],
  [{ groupBy: 'project', folded: ['project blog', 'pinned'] }, 'pinned:1 blog:2 shop:1 b project:1 d', 5, 1],
  [{ withHidden: true, filter: { project: 'shop' } }, 'hidden:1 hid pinned:1 pin 03-04:1 b', 2, 1],
  [{ filter: { agent: 'claude', project: 'blog', since: at('04T09:01') } }, '03-05:1 a', 1, 0],
  [{ filter: { project: 'gone' } }, '', 0, 0],
])('arranges History for %j', async (view, expected, count, hiddenCount) => {
  const { lines, ...counts } = await arrangeHistory(
    entries,
    HistoryView.parse({ zoneOffset: 0, ...view }),
    marks,
  );
  const words = lines.map((line) =>
    'kind' in line ? `${line.name.replace('2026-', '') || line.kind}:${line.count}` : line.id,
  );
  expect([words.join(' '), counts]).toEqual([expected, { count, hiddenCount }]);
});

const now = new Date(2026, 0, 1, 0, 5).getTime();

it.each([
  ['2026-01-01', 'Today'],
  ['2025-12-31', 'Yesterday'],
  ['2025-12-30', 'Tue, Dec 30, 2025'],
  ['2026-01-02', 'Fri, Jan 2'],
])('calls %s %s', (day, words) => expect(dayInWords(day, now, 'en')).toBe(words));

it('counts today among the last days', () => {
  expect(startOfDays(now, 7)).toBe(new Date(2025, 11, 26).getTime());
});
