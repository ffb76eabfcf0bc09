import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MarkdownPage } from '../../../extension/threads/markdown/page';
import { findSection, nested, textOf } from '../../../extension/threads/markdown/sections';
import { parkedIn, Readme } from '../../../extension/threads/readme';
import { addRelation, namesUnder, removeRelation } from '../../../extension/threads/relations';
import { fixture } from '../../support/builders';

const HAND_WRITTEN = fixture('threads/handWritten.md');
const [PREAMBLE, ...SECTIONS] = HAND_WRITTEN.split(/^(?=## (?!Open Questions\n- an))/m);
const underlined = (text: string) =>
  text.replace(
    /^(##?) (.*)(?=\n\n)/gm,
    (_, marks, title) => `${title}\n${(marks === '#' ? '=' : '-').repeat(9)}`,
  );
const inLabels = (respell: (label: string) => string) => HAND_WRITTEN.replace(/^\*\*.*\*\*:/gm, respell);
const readmeOf = (text: string) => new Readme(new MarkdownPage(text));
const linesOf = (text: string) => text.replace('\uFEFF', '').split(/\r?\n/);

describe('reading', () => {
  it.each([
    ['as it is', HAND_WRITTEN],
    ['with CRLF and a BOM', `\uFEFF${HAND_WRITTEN.replaceAll('\n', '\r\n')}`],
    ['with its sections reversed', PREAMBLE + SECTIONS.toReversed().join('\n')],
    ['with colons inside the bold', HAND_WRITTEN.replaceAll('**:', ':**')],
    ['with other bullets', HAND_WRITTEN.replace(/^- /gm, '*   ')],
    [
      'with labels in capitals',
      HAND_WRITTEN.replace(/^(\*\*.*\*\*|## .*)/gm, (label) => label.toUpperCase()),
    ],
    ['with headings for labels', HAND_WRITTEN.replace(/\*\*(Next steps|Parked)\*\*:/g, '### $1')],
    ['with underlined headings', underlined(HAND_WRITTEN)],
    [
      'with underlined headings for labels',
      HAND_WRITTEN.replace(/\*\*(Current focus|Next steps|Parked|Recent progress)\*\*: ?\n?/g, '$1\n-----\n'),
    ],
    ['with a rule right below a line', HAND_WRITTEN.replace('the timeout\n', 'the timeout\n------\n')],
    ['with no-break spaces in its labels', inLabels((label) => label.replaceAll(' ', '\u00A0'))],
    ['with tabs in its labels', inLabels((label) => label.replaceAll(' ', '\t'))],
    [
      'with invisible characters in its labels',
      inLabels((label) => `\u200B${label.replace(' ', '\u200B ')}`),
    ],
    ['with hyphens in its labels', inLabels((label) => label.replaceAll(' ', '-'))],
    ['with spaces around its colons', inLabels((label) => label.replace(':', '\u202F :'))],
    ['with full-width colons', inLabels((label) => label.replace(':', '：'))],
    ['with emoji before its labels', inLabels((label) => `⚠️ ${label}`)],
    ['with emoji in its labels', inLabels((label) => label.replace('**', '**🎯 '))],
    ['with italic labels', inLabels((label) => label.replaceAll('**', '_'))],
    ['with bold italic labels', inLabels((label) => label.replaceAll('**', '***'))],
    ["with a word processor's bullets", HAND_WRITTEN.replace(/^- /gm, '•\t')],
    ['with dashes for bullets', HAND_WRITTEN.replace(/^- /gm, '– ')],
    ['with no-break spaces around its markup', HAND_WRITTEN.replace(/(?<=^[-#]*|\[|:) /gm, '\u00A0')],
    ['with spaces at the ends of lines', HAND_WRITTEN.replaceAll('\n', '  \n')],
  ])('finds the same in a README %s', (_, text) => {
    const readme = readmeOf(text);
    expect(readme.quickResume).toEqual({
      focus: 'Retry failed card payments',
      nextSteps: ['Measure the failure rate', 'Ask Linh about refunds'],
      parked: [
        { date: '2026-03-04', topic: 'Wallets' },
        { date: '2026-03-05', topic: 'Gift cards' },
      ],
      progress: 'Found the timeout',
    });
    expect(readme.list('Open Questions')).toEqual(['Who pays for a double charge?']);
    expect(readme.header('Status').value).toBe('Active');
  });

  it.each([
    ['[4/3/2026] Wallets', { date: '4/3/2026', topic: 'Wallets' }],
    ['[PAY-123] Wallets', { topic: '[PAY-123] Wallets' }],
    ['[1.2.3] Release', { topic: '[1.2.3] Release' }],
    ['[2026-03-04, Linh] Wallets', { topic: '[2026-03-04, Linh] Wallets' }],
  ])('takes only a date off the parked topic %j', (text, parked) => expect(parkedIn(text)).toEqual(parked));

  it('gets through a long indented log below a list', () => {
    const readme = readmeOf(`## Open Questions\n- Why?\n\nThe log\n${'    line\n'.repeat(100_000)}`);
    expect(readme.take('Open Questions')).toEqual(['Why?']);
  });

  it.each([
    ['None', []],
    ['[a](../a/README.md), [B](../b/)', ['a', 'b']],
    ['`a`, b', ['a', 'b']],
    ['\n- [a](../a/README.md)\n- b', ['a', 'b']],
    ['[the docs](https://example.com)', []],
  ])('takes the related threads %j to be %j', (value, names) => {
    expect(namesUnder(readmeOf(`**Related Threads**: ${value}\n`), 'Related Threads')).toEqual(names);
  });
});

describe('editing', () => {
  it('changes a label that is typed another way, and adds no second one', () => {
    const readme = readmeOf('## Quick Resume\n\n🎯 **Current\u00A0focus**：\u00A0Refunds\n');
    expect(readme.setStatement('Current focus', 'Wallets')).toBe('Refunds');
    expect(String(readme.page)).toBe('## Quick Resume\n\n🎯 **Current\u00A0focus**： Wallets\n');
  });

  it('finds an item however its accents are composed', () => {
    const item = 'Hỏi về hoàn tiền'.normalize('NFD');
    expect(readmeOf(`**Next steps**:\n- ${item}\n`).take('Next steps', 'hoàn tiền')).toEqual([item]);
  });

  it('takes an item with the lines that belong to it, and leaves None', () => {
    const readme = readmeOf(HAND_WRITTEN);
    expect(readme.take('Parked')).toEqual(['[2026-03-04] Wallets', '  They need a second contract.']);
    readme.take('Parked');
    expect(readme.take('Parked')).toBeUndefined();
    expect(String(readme.page)).toContain('**Parked**:\n- None\n\n**Recent');
  });

  it.each([
    ['ask linh about refunds!', 'Ask Linh about refunds'],
    ['failure rate', 'Measure the failure rate'],
    ['re', undefined],
    ['Ask Lin', undefined],
    ['?', undefined],
  ])('takes the step %j only where one fits', (words, step) => {
    expect(readmeOf(HAND_WRITTEN).take('Next steps', words)?.[0]).toBe(step);
  });

  it('keeps the remark beside a link that it removes', () => {
    const readme = readmeOf('**Child Threads**: [a](../a/README.md) (ask Linh), [b](../b/README.md)\n');
    removeRelation(readme, 'Child Threads', (name) => name === 'a');
    expect(String(readme.page)).toBe('**Child Threads**: (ask Linh), [b](../b/README.md)\n');
  });

  it.each(['## Parked\n- injected', '```\nnever closed', '<!-- never closed', '# Top\n### Deep'])(
    'keeps the prose %j inside its section',
    (prose) => {
      const page = new MarkdownPage(
        ['## One', ...nested(prose, 2), '## Two', 'last', '```', '```', '-->'].join('\n'),
      );
      expect(findSection(page, 'One').end).toBe(1 + prose.split('\n').length);
      expect(textOf(page, findSection(page, 'Two'))).toMatch(/^last/);
    },
  );

  it('keeps an underlined heading in prose inside its section', () => {
    expect(nested('Parked\n------\n- injected\n\nMore\n---', 2)).toEqual([
      '### Parked',
      '- injected',
      '',
      'More',
      '---',
    ]);
  });

  it('makes the same edits under underlined headings', () => {
    const [plain, other] = [HAND_WRITTEN, underlined(HAND_WRITTEN)].map((text) => {
      const readme = readmeOf(text);
      readme.take('Open Questions');
      readme.add('Open Questions', ['When?']);
      readme.addProse('Problem', 'More');
      readme.addEntry({ kind: 'sessions', path: 'sessions/a.md', title: 'A' });
      return String(readme.page);
    });
    expect(other).toBe(underlined(plain));
  });

  it.each([
    ['Last Session: 9/3/2026', 'Last Session: 2026-04-01'],
    ['**Last Session**: [YYYY-MM-DD]', '**Last Session**: 2026-04-01'],
    ['**Last Session**: 2026-03-09 with Linh', '**Last Session**: 2026-03-09 with Linh'],
    ['**Last Session**: 2026-03-09 | **Owner**: Linh', '**Last Session**: 2026-03-09 | **Owner**: Linh'],
  ])('dates a save in %j, and loses no word', (line, expected) => {
    const readme = readmeOf(line);
    readme.markSaved('2026-04-01');
    expect(String(readme.page).trim()).toBe(expected);
  });

  it('tells the footer from a date in the notes', () => {
    const notes = '## Notes\n\nThe price list\n**Last updated**: 2024-01-05\n';
    const readme = readmeOf(`${notes}\n---\n\n**Last updated**: 2026-03-09\n`);
    readme.markSaved('2026-04-01');
    readme.addProse('Notes', 'More');
    expect(String(readme.page)).toContain(`${notes}\nMore\n\n---\n\n**Last updated**: 2026-04-01\n`);
  });

  it('lists a file under Resources, and not under a heading of that name in prose', () => {
    const readme = readmeOf(HAND_WRITTEN);
    readme.addProse('Problem', '## Decisions\n- take too long');
    readme.addEntry({ kind: 'decisions', path: 'decisions/new.md', title: 'New' });
    expect(String(readme.page)).toContain('gateway.md)\n- [New](./decisions/new.md)\n');
  });

  it.each(['', '\nMy note\n', '- my item\n', 'Owner: Linh\n', '```\ncode\n```\n'])(
    'replaces the whole of a wrapped focus, and keeps %j after it',
    (rest) => {
      const readme = readmeOf(`**Current focus**: Retry what fails\nwhen the bank times out\n${rest}`);
      expect(readme.setStatement('Current focus', 'Refunds')).toBe(
        'Retry what fails when the bank times out',
      );
      expect(String(readme.page)).toBe(`**Current focus**: Refunds\n${rest}`);
    },
  );

  const handEdited = fc
    .record({
      sections: fc.shuffledSubarray([PREAMBLE, ...SECTIONS]),
      newline: fc.constantFrom('\n', '\r\n'),
      mark: fc.constantFrom('', '\uFEFF'),
      trimmed: fc.boolean(),
    })
    .map(({ sections, newline, mark, trimmed }) => {
      const text = `# Mine\n\nFirst words\n\n${sections.join('\n')}`;
      return { newline, mark, text: mark + (trimmed ? text.trimEnd() : text).replaceAll('\n', newline) };
    });

  it('adds to any arrangement, and keeps each line, its order, its ending and the BOM', () => {
    const property = fc.property(handEdited, ({ text, newline, mark }) => {
      const readme = readmeOf(text);
      readme.add('Parked', ['[2026-04-01] Refunds']);
      readme.add('Next steps', ['Ship'], 'first');
      readme.add('Open Questions', ['When?']);
      readme.addProse('Notes', '## A heading\nin prose');
      readme.addEntry({ kind: 'sessions', path: 'sessions/20260401-a b.md', title: 'A [b]' });
      addRelation(readme, 'Related Threads', 'billing');
      const after = String(readme.page);

      const left = linesOf(after).values();
      const kept = linesOf(text).filter((line) => line !== '' && !line.startsWith('**Related'));
      expect(kept.filter((line) => !skipsTo(left, line))).toEqual([]);
      expect(after.startsWith(`${mark}# Mine`)).toBe(true);
      expect(new Set(after.match(/\r?\n/g))).toEqual(new Set([newline]));

      const reread = readmeOf(after);
      expect(reread.quickResume.parked.at(-1)).toEqual({ date: '2026-04-01', topic: 'Refunds' });
      expect(reread.quickResume.nextSteps[0]).toBe('Ship');
      expect(reread.list('Open Questions').at(-1)).toBe('When?');
      expect(reread.titles.get('sessions/20260401-a b.md')).toBe('A [b]');
      expect(namesUnder(reread, 'Related Threads')).toEqual(['billing']);
    });
    fc.assert(property, { seed: 8, numRuns: 200 });
  });

  it('writes back any text that it has only read', () => {
    const pieces = [
      '\n',
      '\r',
      '\r\n',
      '\uFEFF',
      '```',
      '---',
      '## Parked',
      '**Parked**:',
      '- ',
      '<!--',
      ' ',
      'x',
    ];
    const property = fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 }), (text) => {
      const readme = readmeOf(text);
      expect(readme.quickResume.parked.length).toBeLessThanOrEqual(text.split(/[\r\n]/).length);
      expect(String(readme.page)).toBe(text);
    });
    fc.assert(property, { seed: 8, numRuns: 500 });
  });
});

function skipsTo(lines: Iterator<string>, wanted: string): boolean {
  for (let next = lines.next(); !next.done; next = lines.next()) if (next.value === wanted) return true;
  return false;
}
