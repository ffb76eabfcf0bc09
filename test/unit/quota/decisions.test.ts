import { describe, expect, it } from 'vitest';
import { quotaAlertsFor } from '../../../extension/attention/quotaAlerts';
import { planDelivery } from '../../../extension/messages/planDelivery';
import { reserveReason, windowsDrawnOn } from '../../../extension/sessions/quota/reserve';
import { accountsOf, windowsIn } from '../../../extension/sessions/quota/windows';
import { accountInWords, windowInWords } from '../../../shared/quota';

const NOW = 1_800_000_000_000;
const HOUR = 3_600_000;
const window = (usedPercent: number, fields = {}) => ({
  windowMinutes: 300,
  usedPercent,
  resetsAt: NOW + HOUR,
  seenAt: NOW,
  ...fields,
});
const week = (usedPercent: number) =>
  window(usedPercent, { windowMinutes: 10_080, resetsAt: NOW + 50 * HOUR });
const reading = (ago: number, windows: object[], fields = {}) => ({
  sessionId: 'a',
  at: NOW - ago,
  windows,
  ...fields,
});
const spark = (ago: number, percent: number) =>
  reading(ago, [window(percent, { name: 'Spark' })], { limit: 'spark' });
const percents = (windows) => windows.map(({ usedPercent }) => usedPercent);

describe('the windows of an account', () => {
  it.each([
    ['the newest reading counts', [reading(1, [window(10)]), reading(9, [window(50), week(5)])], [10]],
    ['the shortest is first', [reading(1, [week(5), window(50)])], [50, 5]],
    ['each limit has its own newest', [spark(1, 3), spark(2, 2), reading(9, [window(50)])], [50, 3]],
    ['one that has reset is gone', [reading(9, [window(99, { resetsAt: NOW }), week(5)])], [5]],
    [
      'an older reading does not stand in for it',
      [reading(1, [window(9, { resetsAt: NOW })]), reading(9, [window(50)])],
      [],
    ],
    ['one without a reset ends after its length', [reading(5 * HOUR, [window(9, { resetsAt: null })])], []],
    ['and not before', [reading(4 * HOUR, [window(9, { resetsAt: null })])], [9]],
    ['an API key ends every limit', [reading(1, []), spark(2, 2), reading(9, [window(50)])], []],
    ['a subscription comes back', [reading(9, []), reading(1, [window(50)])], [50]],
    ['an empty side limit ends no other', [reading(1, [], { limit: 'x' }), reading(9, [window(50)])], [50]],
    [
      'a slow response does not take back what a quick one told',
      [reading(1, [window(88)]), reading(9000, [window(91)], { sessionId: 'b' })],
      [91],
    ],
    [
      'a figure that has fallen since',
      [reading(1, [window(20)]), reading(HOUR, [window(91)], { sessionId: 'b' })],
      [20],
    ],
    [
      'a period that was begun early',
      [reading(1, [window(1, { resetsAt: NOW + 5 * HOUR })]), reading(9, [window(91)], { sessionId: 'b' })],
      [1],
    ],
    ['a clock that was set back', [reading(-HOUR, [window(10)]), reading(1, [window(20)])], [20]],
  ])('%s', (_, readings, expected) => expect(percents(windowsIn(readings, NOW))).toEqual(expected));

  it('names a folder only where its agent has several with a quota', () => {
    const account = (agent: string, folder: string, windows: object[]) => ({
      home: { agent, folder },
      windows,
    });
    const accounts = accountsOf([
      account('codex', '/h/.codex', [window(13.9), window(70, { name: 'Spark' })]),
      account('codex', '/h/keyed', []),
      account('claude', '/h/work', [window(5), week(60)]),
      account('claude', '/h/.claude', [window(42)]),
    ]);
    expect(accounts.map(accountInWords)).toEqual(['Claude (.claude) 42%', 'Claude (work) 60%', 'Codex 13%']);
  });

  it.each([
    [300, undefined, '5-hour'],
    [299, undefined, '5-hour'],
    [10_080, 'opus', '7-day opus'],
    [90, undefined, '90-minute'],
    [null, 'spend limit', 'spend limit'],
    [null, undefined, 'current'],
  ])('words %s minutes and the name %s', (windowMinutes, name, words) =>
    expect(windowInWords(window(1, { windowMinutes, name }))).toBe(words),
  );
});

describe('the alert', () => {
  const account = (windows: object[], configFolder = '/a') => ({ agent: 'claude', configFolder, windows });
  const keys = (accounts, told = [], threshold = 80) =>
    quotaAlertsFor(accounts, threshold, told).map(({ key }) => key);

  it.each([
    [79.9, 80, 0],
    [80, 80, 1],
    [100, 80, 0],
    [90, 0, 0],
  ])('at %s%% with a threshold of %s', (percent, threshold, count) =>
    expect(keys([account([window(percent)])], [], threshold)).toHaveLength(count),
  );

  it.each([
    ['a higher figure', account([window(95)]), true],
    ['a reset that has moved a little', account([window(85, { resetsAt: NOW + HOUR + 2000 })]), true],
    ['another window', account([week(85)]), false],
    ['another account', account([window(85)], '/b'), false],
    ['the next period', account([window(85, { seenAt: NOW + HOUR, resetsAt: NOW + HOUR + 9000 })]), false],
    ['a period that was begun early', account([window(85, { resetsAt: NOW + 5 * HOUR })]), false],
  ])('%s', (_, later, isSame) => {
    const told = keys([account([window(85)])]);
    expect(keys([later], told).map((key) => key === told[0])).toEqual([isSame]);
  });
});

describe('the reserve', () => {
  it.each([
    ['is off', [window(100)], 0, undefined],
    ['is not reached', [window(89.9)], 10, undefined],
    ['is reached', [window(90), week(5)], 10, '90% of its 5-hour'],
    ['lasts to the last reset', [window(99), week(91)], 10, '91% of its 7-day'],
    ["leaves out one model's limit", [window(5), window(99, { name: 'Spark' })], 10, undefined],
  ])('%s', (_, windows, percent, words) =>
    expect(reserveReason('Codex', windows, percent, NOW)).toEqual(words && expect.stringContaining(words)),
  );

  it('goes by how the session itself pays', () => {
    const readings = [reading(9, [window(95)]), reading(5, [], { sessionId: 'keyed' })];
    expect(percents(windowsDrawnOn(readings, { id: 'a' }, NOW))).toEqual([95]);
    expect(windowsDrawnOn(readings, { id: 'a', loadedAt: NOW }, NOW)).toEqual([]);
    expect(windowsDrawnOn([...readings, reading(1, [window(96)])], { id: 'keyed' }, NOW)).toEqual([]);
  });

  const message = (kind: string, fields = {}) => ({ id: kind, kind, state: 'queued', ...fields });
  const sent = { state: 'sent', sent: { at: NOW, sessionId: 's', inInbox: true } };
  it.each([
    ['holds a task', [message('dispatch')], 'hold', 'dispatch'],
    ['holds a note', [message('note')], 'hold', 'note'],
    ['lets a reply pass a held task', [message('dispatch'), message('reply')], 'send', 'reply'],
    ['lets a new role go', [message('role')], 'send', 'role'],
    ['takes back nothing', [message('dispatch', sent)], 'remind', 'dispatch'],
  ])('%s', (_, messages, action, id) => {
    const recipient = { phase: 'resting', since: 0, sessionId: 's', hasItsTools: true, reserve: 'Low' };
    expect(planDelivery(messages, recipient, NOW)).toMatchObject({ action, message: { id } });
  });
});
