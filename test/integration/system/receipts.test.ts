import { expect, it } from 'vitest';
import { Receipts } from '../../../extension/cli/hosts/receipts';
import { scratchFolder } from '../../support/builders';

it('a request that races the question after it is done once and said to be, or is not done and said not to be', async () => {
  const folder = scratchFolder();
  const open = () => new Receipts(folder, (error) => expect.fail(String(error)));
  const done: string[] = [];
  const send = (id: string) => open().once(id, async () => ({ value: done.push(id) }));

  expect([await send('first'), await send('first'), await open().settle('first')]).toEqual(
    Array(3).fill({ value: 1 }),
  );
  const refusal = await open().settle('late');
  expect([await send('late'), 'failure' in refusal, done]).toEqual([refusal, true, ['first']]);

  for (const id of ['a', 'b', 'c', 'd']) {
    const [outcome, ...others] = await Promise.all([send(id), open().settle(id), send(id)]);
    expect(others).toEqual([outcome, outcome]);
    expect(done.filter((each) => each === id)).toHaveLength('value' in outcome ? 1 : 0);
  }
});
