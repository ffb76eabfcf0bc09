/**
 * What a prompt tells a stand-in model to do. A directive is a whole line, anywhere in the prompt:
 *
 *     slow <seconds>   answer after that long
 *     hold             answer when the test calls `release()`
 *     run <command>    call the shell tool, then answer `done: <result>`
 *     call <tool> <json>  call a team tool, then answer `done: <result>`; `$ID` is the prompt's dispatch id
 *     use <json>       call the agent's own tools, all in one reply: `[[name, input], …]`
 *     steps <json>     like `use`, but one call to a reply, each after the result of the last
 *     limit <seconds>  HTTP 429: a usage limit that resets after that long
 *     busy <seconds>   HTTP 429 that asks for a retry after that long; once the test calls `recover()`, an answer
 *     tokens <count>   answer, and say that the context holds that many tokens
 *     ask              put QUESTION to the user, then answer `done: <result>`
 *     delegate         start a subagent, whose prompt is `hold`
 *     fail             HTTP 400
 *
 * Any other prompt is answered `echo: <prompt>` at once, as `slow` and `hold` are in the end.
 */
export type Directive =
  | { readonly kind: 'slow' | 'limit' | 'busy'; readonly seconds: number }
  | { readonly kind: 'use' | 'steps'; readonly calls: readonly [string, object][] }
  | { readonly kind: 'tokens'; readonly count: number }
  | { readonly kind: 'run'; readonly command: string }
  | { readonly kind: 'call'; readonly tool: string; readonly input: object }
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
    if (/^limit \d+$/.test(line)) return { kind: 'limit', seconds: Number(line.slice('limit '.length)) };
    if (/^busy \d+$/.test(line)) return { kind: 'busy', seconds: Number(line.slice('busy '.length)) };
    if (/^tokens \d+$/.test(line)) return { kind: 'tokens', count: Number(line.slice('tokens '.length)) };
    if (line.startsWith('use [')) return { kind: 'use', calls: JSON.parse(line.slice('use '.length)) };
    if (line.startsWith('steps [')) return { kind: 'steps', calls: JSON.parse(line.slice('steps '.length)) };
    if (line.startsWith('run ')) return { kind: 'run', command: line.slice('run '.length) };
    const [, tool, input] = /^call (\w+) (\{.*\})$/.exec(line) ?? [];
    if (tool && input) {
      const id = /dispatch_id: ([\w-]+)/.exec(prompt)?.[1] ?? '';
      return {
        kind: 'call',
        tool,
        input: JSON.parse(input.replace('"dispatch_id":"$ID"', `"dispatch_id":"${id}"`)),
      };
    }
  }
  return { kind: 'echo' };
}
