// An agent adds, moves and removes functions that differ in little but their names, over several turns and commits.
// A person adds functions of the same shape in between.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editIn } from '../../../extension/agents/claude/work/edits';
import { hunksInDiff } from '../../../extension/agents/hunks';
import { Alphabet, textOf } from '../../../extension/changes/separate/lines';
import { putIn } from '../../../extension/changes/separate/putIn';
import { stepsOf } from '../../../extension/changes/separate/steps';
import { isObstacle, takeOut } from '../../../extension/changes/separate/takeOut';
import { claudeResult, claudeWritten, unifiedDiff } from '../../support/editing';

const RUNS = { seed: 19, numRuns: 2000 };
const pace = () => Promise.resolve();

const scripts = fc.record({
  agent: fc.constantFrom('claude', 'claude, large', 'codex'),
  indent: fc.constantFrom('  ', '\t'),
  guards: fc.array(fc.boolean(), { minLength: 3, maxLength: 5 }),
  moves: fc.array(
    fc.record({
      kind: fc.constantFrom(
        'value',
        'value',
        'add',
        'add',
        'remove',
        'move',
        'guard',
        'person',
        'turn',
        'commit',
      ),
      from: fc.nat(20),
      to: fc.nat(20),
      flag: fc.boolean(),
    }),
    { maxLength: 14, size: 'max' },
  ),
});

function play({ agent, indent, guards, moves }) {
  let count = 0;
  const made = (guard: boolean, name = 'own') => ({ name: `${name}${count}`, value: count++, guard });
  const guardLines = `${indent}if (!cart) {\n${indent.repeat(2)}return null;\n${indent}}\n`;
  const spell = ({ name, value, guard }) =>
    `function ${name}(cart) {\n${guard ? guardLines : ''}${indent}return ${value};\n}\n\n`;
  const textOfAll = (all) => `// Cart\n${all.map(spell).join('')}`;
  const isOwn = ({ name }) => name.startsWith('own');
  let all = guards.map((guard) => made(guard));
  const state = { edits: [], turn: 1, committed: all, committedEdits: 0, atTurnStart: all };

  const change = (next, writes: boolean) => {
    const [before, after] = [textOfAll(all), textOfAll((all = next))];
    if (before === after) return;
    const isLarge = agent.endsWith('large');
    const edit =
      agent === 'codex'
        ? { path: '/f', change: 'update', hunks: hunksInDiff(unifiedDiff(before, after), 1) }
        : editIn(
            writes
              ? claudeWritten('/f', before, after, isLarge)
              : claudeResult('/f', before, after, before, after, isLarge),
          );
    state.edits.push({ ...edit, turn: state.turn, index: state.edits.length });
  };
  for (const { kind, from, to, flag } of moves) {
    const own = all.filter(isOwn);
    const chosen = own[from % own.length];
    const others = all.filter((each) => each !== chosen);
    const replaced = (fields) => all.map((each) => (each === chosen ? { ...each, ...fields } : each));
    if (kind === 'value') change(replaced({ value: count++ }), flag);
    if (kind === 'guard') change(replaced({ guard: !chosen.guard }), flag);
    if (kind === 'add') change(all.toSpliced(to % (all.length + 1), 0, made(flag)), false);
    if (kind === 'remove' && own.length > 1) change(others, flag);
    // To move a function past a person's is as much to move theirs.
    if (kind === 'move' && own.length === all.length) {
      if (flag) change(others, false);
      change(others.toSpliced(to % (others.length + 1), 0, chosen), !flag);
    }
    if (kind === 'person') all = all.toSpliced(to % (all.length + 1), 0, made(flag, 'person'));
    if (kind === 'commit')
      Object.assign(state, { committed: all.filter(isOwn), committedEdits: state.edits.length });
    if (kind === 'turn' || kind === 'commit')
      Object.assign(state, { turn: state.turn + 1, atTurnStart: all });
  }
  return {
    ...state,
    now: textOfAll(all),
    committed: textOfAll(state.committed),
    own: textOfAll(all.filter(isOwn)),
    ownAtTurnStart: textOfAll(state.atTurnStart.filter(isOwn)),
    persons: all.filter((each) => !isOwn(each)).map(spell),
  };
}

async function check(property: (played, steps, alphabet: Alphabet) => Promise<'done' | 'refused'>) {
  const tried = { done: 0, refused: 0 };
  const run = async (script) => {
    const [played, alphabet] = [play(script), new Alphabet()];
    tried[await property(played, await stepsOf(played.edits, played, alphabet, pace), alphabet)]++;
  };
  await fc.assert(fc.asyncProperty(scripts, run), RUNS);
  expect(tried.done).toBeGreaterThan(8 * tried.refused);
}

test("a commit has all of the agent's functions as they stand, and none of the person's", () =>
  check(async ({ committed, committedEdits, now, own }, steps, alphabet) => {
    const isOld = async ({ index }) => index < committedEdits;
    const sides = {
      base: alphabet.file(committed),
      working: alphabet.file(now),
      isWanted: () => true,
      isOld,
    };
    const { file, refused } = await putIn(steps, sides, pace);
    if (refused) return 'refused';
    expect(textOf(file)).toBe(own);
    return 'done';
  }));

test("an undo of the last turn leaves the agent's functions as they were, and the person's whole", () =>
  check(async ({ turn, now, persons, ownAtTurnStart }, steps, alphabet) => {
    const last = steps.filter(({ edit }) => edit.turn === turn);
    const { file, outcomes } = await takeOut(last, alphabet.file(now), pace);
    const isInexact =
      file.some(({ isGuessed }) => isGuessed) || last.some(({ unknown }) => unknown === 'text');
    if (isInexact || outcomes.some(({ fate }) => isObstacle(fate))) return 'refused';
    expect(persons.filter((text) => !textOf(file).includes(text))).toEqual([]);
    expect(persons.reduce((rest, text) => rest.replace(text, ''), textOf(file))).toBe(ownAtTurnStart);
    return 'done';
  }));
