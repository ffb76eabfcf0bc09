import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, it, onTestFinished, vi } from 'vitest';
import { callHost } from '../../../extension/mcp/hostLink';
import { MAX_CALLS_A_MINUTE } from '../../../extension/system/callCounter';
import { readText } from '../../../extension/system/files';
import { requestAction, serveRequests, socketPathOf } from '../../../extension/windows/requests';
import { MAX_TEXT_LENGTH } from '../../../shared/teamTools';
import { agentTerminal, scratchFolder, uuid } from '../../support/builders';
import { mailboxIn, scene } from '../teams/scene';

const MB = 1024 * 1024;
const { signal } = new AbortController();

it('a file that never ends is refused', async () => {
  await expect(readText('/dev/zero')).rejects.toThrow('over the limit of 4 MB');
});

it('a tool call that is too large is refused, and not tried again', async () => {
  const { dataFolder } = await scene();
  const identity = { dataFolder, terminalId: 'lead', token: '' };
  expect(await callHost(identity, 'report', { text: 'x'.repeat(8 * MB) }, signal)).toEqual({
    refused: true,
    text: 'The request is over the limit of 8 MB. Nothing was done.',
  });
});

it('a window hangs up on a request that goes on past the limit, and serves the next', async () => {
  const path = socketPathOf(uuid('a'), scratchFolder(), process.platform);
  const server = await serveRequests(path, { run: async () => true }, vi.fn());
  onTestFinished(() => void server.dispose());
  const socket = connect(path).resume();
  socket.write(`Content-Length: ${100 * MB}\r\n\r\n${'x'.repeat(9 * MB)}`);

  await once(socket, 'close').catch(() => undefined);
  expect(await requestAction(path, 'closeHere', {})).toBe(true);
});

it('an agent in a loop is refused for the rest of the minute, with one line in the log', async () => {
  const { audit, dataFolder, serverOf } = await scene();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const list = (terminalId: string) => {
    const token = serverOf(terminalId).env.AI_WORKSPACE_TOKEN;
    return callHost({ dataFolder, terminalId, token }, 'list_agents', {}, new AbortController().signal);
  };

  const answers = await Promise.all(Array.from({ length: MAX_CALLS_A_MINUTE + 3 }, () => list('lead')));
  expect(answers.filter(({ refused }) => refused)).toEqual(
    Array(3).fill({ refused: true, text: expect.stringContaining('120 calls a minute') }),
  );
  expect(audit().filter(({ event }) => event === 'refusal')).toHaveLength(1);
  expect(await list('editor')).toMatchObject({ refused: false });

  vi.setSystemTime(Date.now() + 60_000);
  expect(await list('lead')).toMatchObject({ refused: false });
});

it.for([
  ['in number', 'Work', 50, '50 messages are open already'],
  ['in size', '文'.repeat(MAX_TEXT_LENGTH), 10, 'over the limit of 2 MB'],
] as const)('open messages are limited %s, and one that ends makes room', async ([, text, most, refusal]) => {
  const { messageQueue } = mailboxIn(scratchFolder());
  const to = agentTerminal('api');
  const post = (number: number) => messageQueue.post('shop', { id: `m${number}`, kind: 'note', to, text });
  for (let number = 0; number < most; number++) await post(number);
  await expect(post(most)).rejects.toThrow(refusal);

  await messageQueue.cancel('shop', 'm0', 'No longer needed.');
  expect(await post(most)).toMatchObject({ state: 'queued' });
});
