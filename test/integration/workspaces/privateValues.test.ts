import { expect, test } from 'vitest';
import { PrivateValues } from '../../../extension/workspaces/privateValues';
import { scratchFolder } from '../../support/builders';

test('a line that is run again from the history keeps its private value', async () => {
  const values = new PrivateValues(scratchFolder());
  const saved = await values.conceal([
    { flag: '--mcp-config', value: '{"key":1}', pass: 'path' },
    '--settings=/etc/a',
  ]);
  expect(await values.conceal(await values.reveal(saved))).toEqual(saved);
});
