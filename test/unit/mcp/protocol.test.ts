import { PassThrough } from 'node:stream';
import { setImmediate as turn } from 'node:timers/promises';
import { afterEach, expect, it, vi } from 'vitest';
import { ToolServer } from '../../../extension/mcp/protocol';

afterEach(() => vi.useRealTimers());

/** Its calls end when the test says so. */
function scene() {
  const [input, sent, calls] = [new PassThrough(), [], []];
  const output = { write: (line: string) => sent.push(JSON.parse(line)), on() {} };
  const tools = [];
  const call = (given) => new Promise((resolve, reject) => calls.push({ ...given, resolve, reject }));
  new ToolServer({ list: () => tools, call }, output).listen(input);
  const write = (text: string | Buffer) => (input.write(text), turn());
  const send = (message: object) => write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const callTool = (id: unknown, _meta?: object) =>
    send({ id, method: 'tools/call', params: { name: 'wait', _meta } });
  return { input, sent, calls, write, send, callTool };
}

it.each([
  ['{"id":1,', null, -32700],
  ['null', null, -32600],
  ['[{"id":1,"method":"ping"}]', null, -32600],
  ['{"id":{},"method":"ping"}', null, -32600],
  ['{"id":"a","method":"resources/list"}', 'a', -32601],
  ['{"id":0,"method":"tools/call","params":null}', 0, -32602],
])('refuses %s, and goes on', async (line, id, code) => {
  const { sent, write, send } = scene();
  await write(`${line}\r\n\r\n`);
  await send({ id: 9, method: 'ping' });
  expect(sent).toMatchObject([
    { id, error: { code } },
    { id: 9, result: {} },
  ]);
});

it('reads a message that comes byte by byte, with a line separator in it', async () => {
  const { calls, write } = scene();
  const message = { id: 1, method: 'tools/call', params: { name: 'a', arguments: 'việt\u2028😀' } };
  for (const byte of Buffer.from(`${JSON.stringify(message)}\n`)) await write(Buffer.of(byte));
  expect(calls).toMatchObject([{ input: 'việt\u2028😀' }]);
});

it('reports progress for the call that asks for it, until it ends', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const { sent, calls, callTool } = scene();
  await callTool(1, { progressToken: 0 });
  await callTool(2);
  vi.advanceTimersByTime(45_000);
  calls[0].reject(new Error('No luck'));
  await turn();
  vi.advanceTimersByTime(45_000);
  expect(sent).toMatchObject([
    { method: 'notifications/progress', params: { progressToken: 0, progress: 1 } },
    { method: 'notifications/progress', params: { progressToken: 0, progress: 2 } },
    { id: 1, result: { isError: true, content: [{ text: 'No luck' }] } },
  ]);
});

it('ends a cancelled call without an answer, and every call when the agent goes', async () => {
  const { input, sent, calls, send, callTool } = scene();
  await callTool(0);
  await callTool('0');
  await send({ method: 'notifications/cancelled', params: { requestId: 0 } });
  expect(calls.map(({ signal }) => signal.aborted)).toEqual([true, false]);
  calls[0].resolve({ refused: false, text: 'Late' });
  input.end();
  await vi.waitFor(() => expect(calls[1].signal.aborted).toBe(true));
  expect(sent).toEqual([]);
});
