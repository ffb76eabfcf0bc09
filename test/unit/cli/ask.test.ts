import { Readable } from 'node:stream';
import { afterEach, expect, it, vi } from 'vitest';
import { ask } from '../../../extension/cli/choosing';

afterEach(() => vi.restoreAllMocks());

function pipeIn(piece: string): void {
  const chunk = Buffer.from(piece.repeat(65_536));
  const endless = new Readable({ read: () => setImmediate(() => endless.push(chunk)) });
  vi.spyOn(process, 'stdin', 'get').mockReturnValue(endless as typeof process.stdin);
}

it('refuses an answer that never ends', async () => {
  pipeIn('x');
  await expect(ask('Which? ')).rejects.toThrow('longer than 1 MB');
});

it('takes the first line of endless answers, as `yes` gives', async () => {
  pipeIn('y\n');
  expect(await ask('Which? ')).toBe('y');
});
