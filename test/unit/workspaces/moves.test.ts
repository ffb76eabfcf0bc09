import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { terminalIdsOf } from '../../../extension/workspaces/lookup';
import {
  moveTerminals,
  separateTerminals,
  workspacesSharingTerminals,
} from '../../../extension/workspaces/moves';
import type { Workspace } from '../../../shared/model';
import { plainTerminal, workspace } from '../../support/builders';

/** `ab|c` is workspace 0 with the terminals a and b, and workspace 1 with c. */
const parse = (layout: string): Workspace[] =>
  layout.split('|').map((ids, index) =>
    workspace(
      String(index),
      [...ids].map((id) => plainTerminal(id)),
    ),
  );
const print = (workspaces: readonly Workspace[]): string =>
  workspaces.map((each) => terminalIdsOf(each).join('')).join('|');

describe('moving terminals', () => {
  it.each([
    ['up', 'c', '0', 'a', 'cab|de|'],
    ['down', 'a', '0', 'c', 'bac|de|'],
    ['to the end', 'a', '0', undefined, 'bca|de|'],
    ['onto itself', 'b', '0', 'b', 'abc|de|'],
    ['onto another of the selection', 'ac', '0', 'c', 'bac|de|'],
    ['into another workspace', 'a', '1', 'e', 'bc|dae|'],
    ['from two workspaces, in the order given', 'eb', '2', undefined, 'ac|d|eb'],
    ['before a terminal that has gone', 'a', '1', 'x', 'bc|dea|'],
    ['into a workspace that has gone', 'a', '9', undefined, 'abc|de|'],
    ['a terminal that has gone', 'x', '1', undefined, 'abc|de|'],
    ['a terminal named twice', 'aa', '2', undefined, 'bc|de|a'],
  ])('%s', (_, ids, to, before, expected) => {
    expect(print(moveTerminals({ terminalIds: [...ids], to, before })(parse('abc|de|')))).toBe(expected);
  });

  it('never loses or doubles a terminal', () => {
    const id = fc.constantFrom(...'abcdex');
    const move = fc.record({ terminalIds: fc.array(id), to: fc.constantFrom(...'0129'), before: id });
    fc.assert(
      fc.property(fc.array(move), (moves) => {
        const after = moves.reduce<readonly Workspace[]>(
          (all, each) => moveTerminals(each)(all),
          parse('abc|de|'),
        );
        expect(after.flatMap(terminalIdsOf).sort()).toEqual([...'abcde']);
      }),
      { seed: 2030 },
    );
  });
});

it('finds a terminal that two workspaces hold, and keeps both copies under different ids', () => {
  const shared = parse('ab|c|bd');
  expect(workspacesSharingTerminals(shared)).toEqual(['0', '2']);
  const separated = separateTerminals(shared);
  expect(workspacesSharingTerminals(separated)).toEqual([]);
  expect(separated.slice(0, 2)).toEqual(shared.slice(0, 2));
  expect(separated[2]?.terminals).toEqual([
    { ...plainTerminal('b'), id: expect.any(String) },
    plainTerminal('d'),
  ]);
});
