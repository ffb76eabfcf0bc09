import { expect, it } from 'vitest';
import type { OtherWindow } from '../../../extension/windows/presence';
import { spentRecords } from '../../../extension/windows/sweep';
import { presence, presentTerminal } from '../../support/builders';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const NOW = 100 * DAY;

function dead(id: string, terminalIds: string[], age = 0, scope = 'here'): OtherWindow {
  const terminals = terminalIds.map((each) => presentTerminal(each));
  return { alive: false, presence: presence(id, { scope, terminals, updatedAt: NOW - age }) };
}

it.each<[string, OtherWindow[], string[]]>([
  ['keeps a live window, however old', [{ ...dead('w', [], 31 * DAY), alive: true }], []],
  ['keeps a record of a terminal that has not come back', [dead('w', ['open', 'lost'], 29 * DAY)], []],
  ['drops it after a month', [dead('w', ['lost'], 31 * DAY)], ['w']],
  ['drops a record whose terminals are open here', [dead('w', ['open'])], ['w']],
  ['keeps one that its editor has not examined', [dead('unexamined', [], 31 * DAY)], []],
  ['drops an empty record', [dead('w', [])], ['w']],
  ['keeps only the newest record of a terminal', [dead('new', ['lost']), dead('old', ['lost'], 1)], ['old']],
  ['gives another window time to reload', [dead('w', [], MINUTE, 'there')], []],
  ['does not wait for it for ever', [dead('w', [], 11 * MINUTE, 'there')], ['w']],
])('%s', (_, windows, spent) => {
  expect(
    spentRecords(
      windows,
      { scope: 'here', terminalIds: ['open'], isAwaited: ({ id }) => id === 'unexamined' },
      NOW,
    ),
  ).toEqual(spent);
});
