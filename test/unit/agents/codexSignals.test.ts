import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Activity, TerminalSignals } from '../../../extension/agents';
import { createSignalReader } from '../../../extension/agents/codex/signals';
import { fixture } from '../../support/builders';

const recorded: string[] = JSON.parse(fixture('codex/terminalSequences.json'));
const status = (fields: string): string => `\x1b]7501;${fields}:app=codex\x1b\\`;
const title = (text: string): string => `\x1b]0;${text}\x07`;

function reports(chunks: readonly string[]): TerminalSignals[] {
  const read = createSignalReader();
  return chunks.flatMap((chunk) => read(chunk));
}

it.each<[string, Activity | undefined]>([
  ['state=idle', { state: 'idle' }],
  ['state=done', { state: 'idle' }],
  ['state=working', { state: 'working' }],
  ['state=error', { state: 'error' }],
  ['state=blocked:kind=permission', { state: 'waiting', on: 'permission' }],
  ['state=blocked:kind=question', { state: 'waiting', on: 'question' }],
  ['state=blocked:id=startup/trust', { state: 'waiting', on: 'dialog' }],
  ['state=clear', undefined],
])('reads %s', (fields, activity) => {
  expect(reports([status('state=working'), status(fields)]).at(-1)).toEqual({ activity });
});

it('reports each change of a real run once, and follows /new', () => {
  const seen = reports(recorded).map(
    (each) => `${each.sessionIdPrefix?.slice(0, 8)} ${each.activity?.state}`,
  );
  expect(seen).toEqual([
    ...['undefined', 'idle', 'working', 'idle'].map((state) => `01a2ae17 ${state}`),
    ...['idle', 'working', 'idle', 'working', 'waiting'].map((state) => `01a2ae1a ${state}`),
  ]);
});

it('takes an id from the title alone, and keeps it when a title has none', () => {
  const [id, other] = ['01a2ae17-6321-7652-a421-6c33e', '01a2ae1a-48af-7741-a263-6e36e'];
  const chunks = [title(`⠋ ${id}... | ${other}`), title('shop'), other, `\x1b]9;${other}\x07`];
  expect(reports(chunks)).toEqual([{ sessionIdPrefix: id }]);
});

it('reports the same changes wherever the stream is split', () => {
  const noise = fc.constantFrom('text\r\n', '\x1b[2J', '\x1b]0;torn', '\x1b', '\x07', 'x'.repeat(1500));
  const parts = fc.array(fc.oneof(fc.constantFrom(...recorded), noise), { minLength: 1 });
  const sizes = fc.array(fc.integer({ min: 1, max: 80 }), { minLength: 1 });
  fc.assert(
    fc.property(parts, sizes, (parts, sizes) => {
      const stream = parts.join('');
      const chunks: string[] = [];
      for (let at = 0; at < stream.length; at += chunks.at(-1)!.length) {
        chunks.push(stream.slice(at, at + sizes[chunks.length % sizes.length]!));
      }
      expect(reports(chunks)).toEqual(reports([stream]));
    }),
    { seed: 7501, numRuns: 500 },
  );
});
