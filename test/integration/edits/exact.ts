import { numbered } from '../../support/editing';

const LARGE = 3000;
const code = (count: number, indent: string, end: string) =>
  numbered(count, (n) => `${n % 5 === 1 ? '' : indent}line ${n};${end}`);

/** Files as people really have them. Each has `line 7;`, `line 8;` and `line 18;`. */
export const SPELLINGS: Record<string, string> = {
  tabs: code(30, '\t\t', '\n'),
  CRLF: code(30, '  ', '\r\n'),
  'a BOM': `\uFEFF${code(30, '', '\n')}`,
  'no last line break': code(18, '\t', '\n').trimEnd(),
  'large, with tabs and CRLF': code(LARGE, '\t', '\r\n'),
  'large, with spaces': code(LARGE, '    ', '\n'),
  'large, with tabs and spaces': code(LARGE, '\t  ', '\n'),
  'mixed line ends': code(30, '', '\n').replaceAll(/(?<=[2468];)\n/g, '\r\n'),
};

/** Two lines become one, from the middle of the first, and another is replaced. */
export function editSpelled(agent, name: string, text: string): void {
  const [lines] = /line 7;\s*line 8;/.exec(text);
  agent.prompt().backUp?.(name);
  agent.edit(name, lines, 'eight;').edit(name, 'line 18;', 'eighteen $& é;');
}
