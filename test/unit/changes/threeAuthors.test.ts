// Claude, Codex and a person edit one file in turn. The test knows who wrote each line, and the product does not.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { netOf } from '../../../extension/changes/net';
import { Alphabet, textOf } from '../../../extension/changes/separate/lines';
import { putIn } from '../../../extension/changes/separate/putIn';
import { stepsOf } from '../../../extension/changes/separate/steps';
import { isObstacle, takeOut } from '../../../extension/changes/separate/takeOut';
import { hunksInDiff } from '../../../extension/agents/hunks';
import { differences, linesOf } from '../../../extension/system/differences';
import { editIn } from '../../../extension/agents/claude/work/edits';
import { claudeResult, unifiedDiff } from '../../support/editing';

const RUNS = { seed: 19, numRuns: 2000 };
const pace = () => Promise.resolve();
/** As in code, many lines look like others. */
const COMMON = ['}', '', '\treturn null;', '\t\tbreak;'];

const claudeEdit = (...given) => editIn(claudeResult('/file', ...given));
const codexEdit = (before, after) => ({
  path: '/file',
  change: 'update',
  hunks: hunksInDiff(unifiedDiff(before, after), 1),
});

const line = fc.integer({ min: 0, max: 9 });
const scripts = (authors: string[]) =>
  fc.record({
    first: fc.array(line, { minLength: 5, maxLength: 60, size: 'max' }),
    end: fc.constantFrom('\n', '\r\n'),
    bom: fc.constantFrom('', '\uFEFF'),
    isLarge: fc.boolean(),
    isTracked: fc.boolean(),
    moves: fc.array(
      fc.record({
        author: fc.constantFrom(...authors),
        where: fc.nat(1000),
        removes: fc.nat(3),
        adds: fc.array(line, { maxLength: 3 }),
        startsTurn: fc.boolean(),
      }),
      { minLength: 1, maxLength: 10, size: 'max' },
    ),
  });

/** Every line that ever was, in order, with the moves that made and removed it. */
function play({ first, end, bom, isLarge, moves }) {
  let count = 0;
  const spell = (kind: number, author: string, mayBeCommon = true) =>
    ((mayBeCommon ? COMMON[kind] : undefined) ?? `${kind > 6 ? '\t' : ''}${author} ${count++}`) + end;
  const all = [{ text: `${bom}top${end}` }, ...first.map((kind) => ({ text: spell(kind, 'base') }))];
  const textWith = (counts) =>
    all
      .filter(({ made, removed }) => (!made || counts(made)) && !(removed && counts(removed)))
      .map(({ text }) => text)
      .join('');
  const base = textWith(() => false);
  const turns = { claude: 0, codex: 0, person: 0 };
  const played = [];
  for (const { author, where, removes, adds, startsTurn } of moves) {
    const [before, living] = [textWith(() => true), all.filter(({ removed }) => !removed)];
    const at = 1 + (where % living.length);
    const taken = living.slice(at, at + removes);
    // Each move has a line of its own at either end, so that no two accounts of it are equally true.
    const written = adds.map((kind, index) => spell(kind, author, index > 0 && index < adds.length - 1));
    const isPlain = (each) => COMMON.includes(each?.text.slice(0, -end.length));
    if (isPlain(taken[0]) || isPlain(taken.at(-1)) || taken.length + written.length === 0) continue;
    if (written.some((text) => taken.some((each) => each.text === text))) continue;
    const move = { author, turn: (turns[author] += Number(startsTurn)), taken };
    for (const each of taken) each.removed = move;
    all.splice(
      all.indexOf(taken.at(-1) ?? living[at - 1]) + 1,
      0,
      ...written.map((text) => ({ text, made: move })),
    );
    const after = textWith(() => true);
    // Claude quotes as much as makes the text unique, from wherever in a line that begins.
    let from = at - 1;
    const quoted = (lines) =>
      [...living.slice(from, at).map(({ text }) => text), ...lines].join('').replace(/^\t+/, '');
    const old = () => quoted(taken.map(({ text }) => text));
    while (from > 0 && before.indexOf(old()) !== before.lastIndexOf(old())) from--;
    const edit =
      author === 'claude'
        ? claudeEdit(before, after, old(), quoted(written), isLarge)
        : codexEdit(before, after);
    played.push(Object.assign(move, { edit: { ...edit, turn: move.turn } }));
  }
  return { all, base, played, textWith };
}

async function stepsFor(author, played, committed) {
  const alphabet = new Alphabet();
  const edits = played.filter((move) => move.author === author).map(({ edit }) => edit);
  return { alphabet, steps: await stepsOf(edits, { committed }, alphabet, pace) };
}

/** Of lines that are alike, a diff cannot say which is whose, so only their number has to hold. */
function lostOf(wanted: string[], found: string[]) {
  const isPlain = (text: string) => COMMON.includes(text.trimEnd());
  const named = (lines: string[]) => lines.filter((text) => !isPlain(text));
  return [
    ...differences(named(wanted), named(found)),
    ...differences(wanted.filter(isPlain).sort(), found.filter(isPlain).sort()),
  ].filter(({ removed }) => removed > 0);
}

const sorted = (text: string) => linesOf(text).sort();

test('an undo takes out the lines of one turn, puts back what they replaced, and touches no other', async () => {
  const tried = { done: 0, refused: 0 };
  const check = async (script) => {
    const { all, base, played, textWith } = play(script);
    const now = textWith(() => true);
    for (const author of ['claude', 'codex']) {
      const { alphabet, steps } = await stepsFor(author, played, script.isTracked ? base : undefined);
      for (const turn of new Set(steps.map(({ edit }) => edit.turn))) {
        const isUndone = (move) => move.author === author && move.turn === turn;
        const own = steps.filter(({ edit }) => edit.turn === turn);
        const { file, outcomes } = await takeOut(own, alphabet.file(now), pace);
        const isRefused = outcomes.some(({ fate }) => isObstacle(fate));
        const isOverwritten = all.some(
          ({ made, removed }) => made && removed && isUndone(made) && !isUndone(removed),
        );
        if (!isOverwritten) tried[isRefused ? 'refused' : 'done']++;
        if (isRefused) continue;
        // Whatever else happens, the lines of others are all there, in their order.
        const others = all
          .filter(({ made, removed }) => !removed && !(made && isUndone(made)))
          .map(({ text }) => text);
        expect(lostOf(others, linesOf(textOf(file)))).toEqual([]);
        if (!isOverwritten) expect(sorted(textOf(file))).toEqual(sorted(textWith((move) => !isUndone(move))));
      }
    }
  };
  await fc.assert(fc.asyncProperty(scripts(['claude', 'codex', 'person']), check), RUNS);
  expect(tried.done).toBeGreaterThan(20 * tried.refused);
});

test("a commit has one author's edits, and no line that another wrote or removed", async () => {
  const tried = { done: 0, refused: 0 };
  const check = async (script) => {
    const { all, base, played, textWith } = play(script);
    for (const author of ['claude', 'codex']) {
      const { alphabet, steps } = await stepsFor(author, played, base);
      const sides = { base: alphabet.file(base), working: alphabet.file(textWith(() => true)) };
      const { file, refused } = await putIn(
        steps,
        { ...sides, isWanted: () => true, isOld: () => false },
        pace,
      );
      const isEntangled = all.some(
        ({ made, removed }) => made && removed && (made.author === author) !== (removed.author === author),
      );
      if (!isEntangled) tried[refused ? 'refused' : 'done']++;
      if (refused) continue;
      const result = linesOf(textOf(file));
      expect(result.filter((text) => /(claude|codex|person) /.test(text) && !text.includes(author))).toEqual(
        [],
      );
      const kept = all
        .filter(({ made, removed }) => !made && removed?.author !== author)
        .map(({ text }) => text);
      expect(lostOf(kept, result)).toEqual([]);
      if (!isEntangled) expect(result.sort()).toEqual(sorted(textWith((move) => move.author === author)));
    }
  };
  await fc.assert(fc.asyncProperty(scripts(['claude', 'codex', 'person']), check), RUNS);
  expect(tried.done).toBeGreaterThan(20 * tried.refused);
});

test.for(['claude', 'codex'])(
  'all that %s did alone is counted, undone and committed exactly',
  async (author) => {
    const check = async (script) => {
      const { base, played, textWith } = play(script);
      const now = textWith(() => true);
      const { alphabet, steps } = await stepsFor(author, played, base);
      expect(textOf((await takeOut(steps, alphabet.file(now), pace)).file)).toBe(base);
      const sides = {
        base: alphabet.file(base),
        working: alphabet.file(now),
        isWanted: () => true,
        isOld: () => false,
      };
      expect(textOf((await putIn(steps, sides, pace)).file)).toBe(now);
      const { added, removed } = netOf({
        path: '/file',
        firstPath: '/file',
        edits: steps.map(({ edit }) => edit),
      });
      const own = linesOf(now).filter((text) => text.includes(author)).length;
      expect(added - removed).toBe(linesOf(now).length - linesOf(base).length);
      expect(added).toBeGreaterThanOrEqual(own);
      expect(added).toBeLessThanOrEqual(1.5 * own + played.length);
    };
    await fc.assert(fc.asyncProperty(scripts([author]), check), RUNS);
  },
);
