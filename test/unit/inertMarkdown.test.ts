import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { inertMarkdown } from '../../extension/history/transcripts/inertMarkdown';

test.for([
  ['<script>run()</script>', '&lt;script>run()&lt;/script>'],
  ['![a](https://x.invalid/a.png)', '!\\[a](https://x.invalid/a.png)'],
  ['[a](command:quit) <command:quit>', '\\[a](command:quit) &lt;command:quit>'],
  ['[a]: https://x.invalid/a.png', '\\[a]: https://x.invalid/a.png'],
  ['<div>\n![a](b)\n</div>', '&lt;div>\n!\\[a](b)\n&lt;/div>'],
  ['| a | b |\n|-|-|\n| `x | <img> ` |', '| a | b |\n|-|-|\n| `x | &lt;img> ` |'],
])('%j is escaped', ([text, expected]) => {
  expect(inertMarkdown(text)).toBe(expected);
});

test.for([
  '**bold** [a page](https://x.invalid) <https://x.invalid> a < b',
  '`Map<string, T>` and `![a](b)`',
  '1. step\n\n    ```html\n    <script src="a"></script>\n    ```',
])('%j stays as it is', (text) => {
  expect(inertMarkdown(text)).toBe(text);
});

test('nothing but web links is live in any mix of markup', () => {
  const pieces = [
    '<b>',
    '<div>\n',
    '![a](https://x)',
    '[a](command:x)',
    '<command:x>',
    '[a]',
    '[a]: command:x',
    '!',
    '[',
    ']',
    '(x)',
    '\\',
    '`',
    '```',
    '|',
    '\n|-|-|\n',
    '\n',
    '\r',
    '\t',
    '> ',
    '- ',
    '[^a]: ',
    '\ufeff',
    '🙂',
  ];
  const isInert = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 12 }), (parts) => {
    const children = inertMarkdown(parts.join('')) ?? '';
    for (const remarkPlugins of [[], [remarkGfm]]) {
      const render = (skipHtml: boolean) =>
        renderToStaticMarkup(createElement(Markdown, { remarkPlugins, skipHtml, children }));
      expect(render(false)).toBe(render(true));
      expect(render(false)).not.toMatch(/<img|<a href="(?!#|https?:)/);
    }
  });
  fc.assert(isInert, { seed: 1, numRuns: 300 });
});
