import { PassThrough } from 'node:stream';
import { expect, it, vi } from 'vitest';
import { handlersFor } from '../../../extension/app/serving/requests';
import { Outbox } from '../../../extension/hosts/outbox';
import { MOST_LINE_CHARACTERS } from '../../../extension/hosts/protocol/lines';

it("a system notification that a peer in WSL has shown is not shown again, unlike one at a server's desk", async () => {
  const claim = (env: object, outlet: string) =>
    handlersFor({
      ...{ env, platform: 'linux', otherWindows: { living: [] } },
      attention: { claim: async () => false },
    }).claim({ key: 'waiting s1 1', outlet });
  const inWsl = { WSL_DISTRO_NAME: 'Ubuntu' };
  // A peer without an editor claims the toast, and shows none.
  expect([await claim(inWsl, 'system'), await claim(inWsl, 'toast'), await claim({}, 'system')]).toEqual([
    false,
    true,
    true,
  ]);
});

it('an answer that no line can hold becomes a failure', () => {
  const stream = new PassThrough({ encoding: 'utf8' });
  new Outbox(stream, vi.fn()).answer(1, { value: 'x'.repeat(MOST_LINE_CHARACTERS) });
  expect(JSON.parse(stream.read()).outcome.failure).toBe('It is over the limit of 32 MB.');
});
