import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fileManagerLine } from '../../../extension/system/fileManager';
import { addRound, Round } from '../../../extension/threads/debate';
import { ThreadTree } from '../../../extension/threads/tree';
import { MarkdownPage } from '../../../extension/threads/markdown/page';
import { findSection, textOf } from '../../../extension/threads/markdown/sections';
import { namesMatching, newThreadName } from '../../../extension/threads/names';

describe('names', () => {
  it.each([
    [' API  Redesign ', 'api-redesign'],
    ['Đặt hàng_2', 'dat-hang-2'],
    ['$(rm x); y', 'rm-x-y'],
  ])('makes %j into %s', (typed, name) => expect(newThreadName(typed)).toBe(name));

  it.each([
    ['../up', 'path'],
    ['C:\\x', 'path'],
    ['购物车', 'letters'],
    ['NUL', 'Windows'],
    ['a'.repeat(81), '80'],
  ])('refuses %j', (typed, reason) => expect(() => newThreadName(typed)).toThrow(reason));

  it.each([
    ['api redesign', ['api-redesign', 'API_Redesign']],
    ['API_Redesign', ['API_Redesign']],
    ['billing/', ['billing']],
    ['../billing', []],
    ['bill', []],
    ['billing!', ['billing']],
    ['登录 billing', []],
  ])('takes %j to mean %j', (typed, names) => {
    expect(namesMatching(typed, ['api-redesign', 'API_Redesign', 'billing'])).toEqual(names);
  });
});

it('shows every thread once, however its links were edited', () => {
  const names = ['a', 'b', 'c', 'd'];
  const links = fc.subarray([...names, 'A', 'gone']);
  const declared = fc.record({ parents: links, children: links, related: links });
  const property = fc.property(fc.array(declared, { minLength: 4, maxLength: 4 }), (all) => {
    const tree = new ThreadTree(all.map((declared, index) => ({ name: names[index], declared })));
    const below = (parent?: string) => tree.childrenOf(parent).flatMap((name) => [name, ...below(name)]);
    expect(below().sort()).toEqual(names);
    for (const name of names)
      for (const other of tree.relatedTo(name)) expect(tree.relatedTo(other)).toContain(name);
  });
  fc.assert(property, { seed: 8 });
});

describe('a debate', () => {
  const round = (word: string) =>
    Round.parse({
      proponent: `For ${word}\n\n## Next Steps\nMine\n\n### Round 9`,
      skeptic: `Against ${word}`,
      refinement: `Mended ${word}`,
      refined_proposal: `Plan ${word}`,
      next_steps: [`Try ${word}`],
    });
  const section = (page: MarkdownPage, title: string) => textOf(page, findSection(page, title));

  it('grows by rounds, and ends with the conclusions of the last', () => {
    const page = new MarkdownPage('# Debate\n\n## Proposal\n\nQueue it\n');
    expect([addRound(page, round('one')), addRound(page, round('two'))]).toEqual([1, 2]);
    expect(section(page, 'Debate')).toMatch(/Round 1.*Against one.*Round 2.*Against two/s);
    expect([section(page, 'Refined Proposal'), section(page, 'Next Steps')]).toEqual([
      'Plan two',
      '- Try two',
    ]);
    expect(String(page)).not.toContain('Plan one');
  });

  it("leaves a person's own top heading alone, and counts no round of the proposal", () => {
    const first = new MarkdownPage('# Debate: pay\n\n## Proposal\n\n### Round 7 of funding\n');
    expect(addRound(first, round('one'))).toBe(1);
    const mine = '\n# Next steps\n\nCall the bank\n';
    const page = new MarkdownPage(String(first) + mine);
    expect(addRound(page, round('two'))).toBe(2);
    expect(String(page)).toContain(`## Next Steps\n\n- Try two\n${mine}`);
  });

  it('keeps conclusions that a person has edited', () => {
    const first = new MarkdownPage('');
    addRound(first, round('one'));
    const page = new MarkdownPage(String(first).replace('Plan one', 'Plan one, and my doubt'));
    addRound(page, round('two'));
    expect(section(page, 'Conclusions before round 2')).toContain('Plan one, and my doubt');
    expect(section(page, 'Refined Proposal')).toBe('Plan two');
  });
});

it.each([
  ['linux', ['xdg-open', '/t/a.app']],
  ['darwin', ['open', '-R', '/t/a.app']],
  ['win32', [expect.stringMatching(/^[a-z]:\\.*\\explorer\.exe$/i), '/t/a.app']],
] as const)('shows a folder on %s', (platform, line) => {
  expect(fileManagerLine('/t/a.app', platform)).toEqual(line);
});
