import { paced } from '../../system/pace';
import { Alphabet, textOf } from './lines';
import { between } from './rewrite';
import { isObstacle, takeOut } from './takeOut';

/** Makes in a text the changes that lead from `from` to `to`. Undefined where it has changed the same lines. */
export async function carryOver(text: string, from: string, to: string): Promise<string | undefined> {
  const alphabet = new Alphabet();
  const changes = between(alphabet.file(to), alphabet.file(from));
  const edit = { path: '', change: 'update', hunks: [] } as const;
  const { file = [], outcomes } = await takeOut(
    [{ edit, kind: 'update', changes }],
    alphabet.file(text),
    paced(),
  );
  return outcomes.some(({ fate }) => isObstacle(fate)) ? undefined : textOf(file);
}
