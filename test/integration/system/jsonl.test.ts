import { appendFile, rm, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import * as z from 'zod';
import { writePrivate } from '../../../extension/system/files';
import { tryParseJson } from '../../../extension/system/json';
import { LogTail, WINDOW_BYTES } from '../../../extension/system/jsonl';
import { test } from './scratch';

const Entry = z.object({ text: z.string() });
const lines = (...texts: string[]): string => texts.map((text) => `${JSON.stringify({ text })}\n`).join('');

function tailIn(folder: string): LogTail<string[]> {
  return new LogTail<string[]>(join(folder, 'log.jsonl'), [], (texts, line) => {
    const entry = tryParseJson(Entry, line);
    return entry ? [...texts, entry.text] : texts;
  });
}

describe('a tail', () => {
  test('waits for its file, then folds each new line once', async ({ folder }) => {
    const tail = tailIn(folder);
    expect(await tail.read()).toBeUndefined();
    await writeFile(tail.file, '');
    expect(await tail.read()).toEqual([]);
    await appendFile(tail.file, lines('a'));
    expect(await tail.read()).toEqual(['a']);
    await appendFile(tail.file, `not JSON\n\n${lines('b')}`);
    expect(await tail.read()).toEqual(['a', 'b']);
    expect(await tail.read()).toEqual(['a', 'b']);
  });

  test('folds a line once when reads overlap', async ({ folder }) => {
    const tail = tailIn(folder);
    await writeFile(tail.file, lines('a'));
    expect(await Promise.all([tail.read(), tail.read()])).toEqual([['a'], ['a']]);
  });

  test('holds back a torn line, wherever it is torn', async ({ folder }) => {
    const tail = tailIn(folder);
    for (const byte of Buffer.from(lines('ệ🙂')).subarray(0, -1)) {
      await appendFile(tail.file, Buffer.of(byte));
      expect(await tail.read()).toEqual([]);
    }
    await appendFile(tail.file, '\n');
    expect(await tail.read()).toEqual(['ệ🙂']);
  });

  test('passes over a line larger than its window', async ({ folder }) => {
    const tail = tailIn(folder);
    await writeFile(tail.file, lines('before'));
    await tail.read();
    await appendFile(tail.file, `{"text":"${'x'.repeat(2 * WINDOW_BYTES)}`);
    expect(await tail.read()).toEqual(['before']);
    await appendFile(tail.file, `"}\n${lines('after')}`);
    expect(await tail.read()).toEqual(['before', 'after']);
  });

  test('reads only the end of a file too large for any buffer', async ({ folder }) => {
    const tail = tailIn(folder);
    await writeFile(tail.file, lines('first'));
    // The gap is a hole, which takes no space on disk.
    await truncate(tail.file, 5 * 1024 ** 3);
    await appendFile(tail.file, `\n${lines('last')}`);

    expect(await tail.read()).toEqual(['last']);
  });

  test('sees what came before a line that is larger than its window', async ({ folder }) => {
    const tail = tailIn(folder);
    await writeFile(tail.file, lines('before', 'x'.repeat(2 * WINDOW_BYTES)));
    expect(await tail.read()).toEqual(['before']);
  });

  test('starts again when the file is cut short', async ({ folder }) => {
    const tail = tailIn(folder);
    await writeFile(tail.file, lines('a', 'b'));
    await tail.read();
    await writeFile(tail.file, lines('c'));
    expect(await tail.read()).toEqual(['c']);
  });

  test('starts again when a longer file takes its place', async ({ folder }) => {
    const tail = tailIn(folder);
    await writeFile(tail.file, lines('a'));
    await tail.read();
    await writePrivate(tail.file, lines('b', 'c'));
    expect(await tail.read()).toEqual(['b', 'c']);
  });

  test('starts again when the file is removed and comes back', async ({ folder }) => {
    const tail = tailIn(folder);
    await writeFile(tail.file, lines('a'));
    await tail.read();
    await rm(tail.file);
    expect(await tail.read()).toBeUndefined();
    await writeFile(tail.file, lines('b', 'c'));
    expect(await tail.read()).toEqual(['b', 'c']);
  });
});
