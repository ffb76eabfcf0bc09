import { expect, test } from 'vitest';
import { messageOf, unlessMissing } from '../../../extension/system/errors';

const failure = (code: string): Error => Object.assign(new Error(code), { code });

test.each([new Error('broken'), 'broken'])('the message of %o', (error) => {
  expect(messageOf(error)).toBe('broken');
});

test.each(['ENOENT', 'ENOTDIR'])('%s means missing', async (code) => {
  expect(await unlessMissing(Promise.reject(failure(code)))).toBeUndefined();
});

test.each([failure('EACCES'), failure('EIO'), new Error('ENOENT'), null])(
  '%s still rejects',
  async (error) => {
    await expect(unlessMissing(Promise.reject(error))).rejects.toBe(error);
  },
);
