/**
 * What a prompt tells a stand-in model to do. A directive is a whole line, anywhere in the prompt:
 *
 *     slow <seconds>   answer after that long
 *     hold             answer when the test calls `release()`
 *     run <command>    call the shell tool, then answer `done: <result>`
 *     ask              put QUESTION to the user, then answer `done: <result>`
 *     delegate         start a subagent, whose prompt is `hold`
 *     fail             HTTP 400
 *
 * Any other prompt is answered `echo: <prompt>` at once, as `slow` and `hold` are in the end.
 */
export type Directive =
  | { readonly kind: 'slow'; readonly seconds: number }
  | { readonly kind: 'run'; readonly command: string }
  | { readonly kind: 'hold' | 'ask' | 'delegate' | 'fail' | 'echo' };

export const QUESTION = {
  header: 'Indentation',
  question: 'Tabs or spaces?',
  options: [
    { label: 'Tabs', description: 'Indent with tabs' },
    { label: 'Spaces', description: 'Indent with spaces' },
  ],
} as const;

export function directiveIn(prompt: string): Directive {
  for (const line of prompt.split(/[\r\n]/).map((text) => text.trim())) {
    if (line === 'hold' || line === 'ask' || line === 'delegate' || line === 'fail') return { kind: line };
    if (/^slow \d+(\.\d+)?$/.test(line)) return { kind: 'slow', seconds: Number(line.slice('slow '.length)) };
    if (line.startsWith('run ')) return { kind: 'run', command: line.slice('run '.length) };
  }
  return { kind: 'echo' };
}
