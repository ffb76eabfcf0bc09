import {
  appendFileSync,
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Found, siftLog } from '../../../extension/agents/sifting';
import { openSearch } from '../../../extension/history/search';
import { uuid } from '../../support/builders';
import {
  claude,
  claudeTurns,
  codex,
  jsonLines,
  writeClaude,
  writeCodex,
  writeOld,
} from '../../support/transcripts';
import { collect } from './scratchHistory';
import { scratchSearch } from './scratchSearch';

const filesOf = (cacheFolder: string) =>
  readdirSync(join(cacheFolder, 'search')).map((name) => join(cacheFolder, 'search', name));
const around = (middle: string) => [...claudeTurns(50), claude.reply(middle), ...claudeTurns(50)];

function overwrite(file: string, text: string, by: string) {
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, by, readFileSync(file).indexOf(text));
  closeSync(descriptor);
}

test('only what was appended is read', async () => {
  const { matches, claudeHome } = scratchSearch();
  const file = writeClaude(claudeHome, uuid('a'), [claude.reply('ok'), ...around('walrus')]);
  expect(await matches('walrus')).toEqual(['walrus']);
  // No agent does this. It shows that the middle is not read again.
  overwrite(file, 'walrus', 'badger');
  appendFileSync(file, jsonLines([claude.reply('needle'), claude.reply('ok')]));
  expect([await matches('needle walrus'), await matches('badger')]).toEqual([['walrus'], []]);
});

test.for([
  ['edited in place', (file) => overwrite(file, 'walrus', 'badger')],
  [
    'written anew, longer',
    (file) => writeFileSync(file, jsonLines([...around('a badger'), ...claudeTurns(3)])),
  ],
  [
    'written anew, shorter',
    (file) => writeFileSync(file, jsonLines([claude.user('go'), claude.reply('badger')])),
  ],
  [
    'replaced by an edited copy that goes on',
    (file) => {
      writeFileSync(
        `${file}.new`,
        readFileSync(file, 'utf8').replace('walrus', 'badger') + jsonLines(claudeTurns(1)),
      );
      renameSync(`${file}.new`, file);
    },
  ],
] as const)(
  'a transcript that is %s leaves the cache at a listing, and is read again',
  async ([, rewrite]) => {
    const { matches, history, claudeHome, cacheFolder } = scratchSearch();
    const file = writeClaude(claudeHome, uuid('a'), around('walrus'));
    expect(await matches('walrus')).toEqual(['walrus']);
    rewrite(file);
    await history.list();
    expect(filesOf(cacheFolder)).toEqual([]);
    expect([await matches('walrus'), await matches('badger')]).toEqual([[], ['badger']]);
  },
);

test('a transcript that grows by any bytes, with searches side by side, ends with the index of one reading', async () => {
  const records = {
    claude: [
      claude.user('go'),
      claude.call('e', 'Edit', { file_path: '/w/one.ts' }),
      claude.reply('twö'),
      claude.result('e', 'ok'),
      claude.call('b', 'Bash', { command: 'three' }),
      claude.user([
        { type: 'tool_result', tool_use_id: 'b', content: '' },
        { type: 'text', text: 'four' },
      ]),
    ],
    // Until its first reply, nothing tells which of the two records of a message it keeps.
    codex: [
      codex.meta(uuid('a'), { history_mode: undefined }),
      ...['go', 'one.ts', 'twö', 'three', 'four'].map((text, index) =>
        codex.item(index % 2 ? 'assistant' : 'user', text),
      ),
    ],
  };
  const words = ['one.ts', 'two', 'three', 'four'];
  const cuts = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 5 });
  const property = fc.asyncProperty(fc.constantFrom('claude', 'codex'), cuts, async (agent, shares) => {
    const { hits, reopen, claudeHome, codexHome, cacheFolder } = scratchSearch();
    const file =
      agent === 'claude' ? writeClaude(claudeHome, uuid('a'), []) : writeCodex(codexHome, uuid('a'), []);
    const whole = Buffer.from(jsonLines(records[agent]));
    for (const share of [...shares.sort((a, b) => a - b), 1]) {
      appendFileSync(file, whole.subarray(statSync(file).size, Math.round(share * whole.length)));
      await Promise.all(
        [1, 2].map(() =>
          collect(openSearch({ history: reopen() }).find({ text: 'absent' }, { onProblem: expect.fail })),
        ),
      );
    }
    const grown = await Promise.all(words.map(hits));
    rmSync(cacheFolder, { recursive: true });
    expect(grown.flat()).toHaveLength(words.length);
    expect(grown).toEqual(await Promise.all(words.map(hits)));
  });
  await fc.assert(property, { seed: 18, numRuns: 40 });
});

test('a long line that gets its end during the pass is read by the next', async () => {
  const { claudeHome } = scratchSearch();
  const line = jsonLines([claude.reply(`${'x'.repeat(100_000)} needle`)]);
  const file = writeClaude(claudeHome, uuid('a'), [claude.user('go')]);
  appendFileSync(file, line.slice(0, 90_000));
  const taken = [];
  const sift = (bookmark) =>
    collect(
      siftLog([{ file, start: 0 }], '', bookmark, new Found(), () => ({
        memory: {},
        take: ({ bytes }) => taken.push(bytes.length),
      })).findings,
    );
  const parse = vi.spyOn(JSON, 'parse').mockImplementationOnce(() => {
    appendFileSync(file, line.slice(90_000));
    throw new SyntaxError('torn');
  });
  const [{ bookmark }] = await sift(undefined);
  parse.mockRestore();
  await sift(bookmark);
  expect(taken.slice(1)).toEqual([line.length]);
});

test('a last line without its line break is found', async () => {
  const { matches, claudeHome } = scratchSearch();
  appendFileSync(writeClaude(claudeHome, uuid('a'), claudeTurns(1)), JSON.stringify(claude.reply('needle')));
  expect(await matches('needle')).toEqual(['needle']);
});

test('the cache is private, mends itself wherever it is damaged, and goes with its conversation', async () => {
  const { matches, claudeHome, cacheFolder } = scratchSearch();
  const file = writeClaude(claudeHome, uuid('a'), [...claudeTurns(2), claude.user('needle')]);
  writeOld(file.replace('.jsonl', '/subagents/agent-1.jsonl'), jsonLines(claudeTurns(1)));
  expect(await matches('absent')).toEqual([]);
  const [cached] = filesOf(cacheFolder).sort();
  expect([join(cacheFolder, 'search'), cached].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
  const whole = readFileSync(cached);
  for (let at = 0; at < whole.length; at += 7) {
    writeFileSync(
      cached,
      whole.map((byte, index) => (index === at ? ~byte : byte)),
    );
    expect(await matches('needle'), `changed at ${at}`).toEqual(['needle']);
    truncateSync(cached, at);
    expect(await matches('needle'), `cut at ${at}`).toEqual(['needle']);
  }
  rmSync(file.replace('.jsonl', ''), { recursive: true });
  await matches('needle');
  expect(filesOf(cacheFolder)).toEqual([cached]);
  rmSync(file);
  expect(await matches('needle')).toEqual([]);
  expect(filesOf(cacheFolder)).toEqual([]);
});

test('a cache that cannot be written is said once, and costs no hit', async () => {
  const { history, claudeHome, cacheFolder } = scratchSearch();
  for (const digit of '12') writeClaude(claudeHome, uuid(digit), around('needle'));
  writeOld(join(cacheFolder, 'search'), 'a file in the way');
  const problems = [];
  const hits = await collect(
    openSearch({ history }).find({ text: 'needle' }, { onProblem: (problem) => problems.push(problem) }),
  );
  expect([hits.length, problems]).toEqual([2, [expect.stringContaining('cannot be updated')]]);
});

test('hits come one by one, and a cancelled search reads no further', async () => {
  const { find, matches, claudeHome, cacheFolder } = scratchSearch();
  for (const digit of '123') writeClaude(claudeHome, uuid(digit), around('needle'));
  const search = new AbortController();
  for await (const hit of find('needle', search.signal)) search.abort(hit);
  expect(filesOf(cacheFolder)).toHaveLength(1);
  expect(await matches('needle')).toHaveLength(3);
});

test('a search of fewer folders leaves the cache of the others', async () => {
  const { matches, homes, workHome, cacheFolder } = scratchSearch();
  writeClaude(workHome, uuid('a'), around('needle'));
  await matches('needle');
  homes.splice(1);
  expect(await matches('needle')).toEqual([]);
  expect(filesOf(cacheFolder)).toHaveLength(1);
});
