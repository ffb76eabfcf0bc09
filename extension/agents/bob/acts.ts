// These tools and their arguments are as others report them. One of another shape is shown as it was recorded.
import * as z from 'zod';
import { replacements, stepOf } from '../acts';
import type { Act } from '../archive';
import { argumentsIn } from '../words';

const BLOCK = /^<{7} SEARCH\r?\n(?::(?:start|end)_line:.*\r?\n)*(?:-{7}\r?\n)?([^]*?)^={7}\r?\n([^]*)/m;
const TODO = /^\s*(?:[-*] )?\[([ xX~-])\] +(.+)/gm;

const edit = (path: string, pairs: [string, string][]): Act | undefined =>
  pairs.length > 0 ? { tool: 'edit', files: [replacements(path, pairs)] } : undefined;
const plain = (tool: Act['tool']): z.ZodType<Act> => z.unknown().transform(() => ({ tool }));

const Written = z
  .object({ path: z.string(), content: z.string() })
  .transform(({ path, content }) => edit(path, [['', content]]));

const CALLS = new Map<string | undefined, z.ZodType<Act | undefined>>(
  Object.entries({
    execute_command: z
      .object({ command: z.string() })
      .transform(({ command }): Act => ({ tool: 'command', title: command })),
    write_file: Written,
    write_to_file: Written,
    insert_content: Written,
    apply_diff: z
      .object({ path: z.string(), diff: z.string() })
      .transform(({ path, diff }) => edit(path, blocksIn(diff))),
    search_and_replace: z
      .object({ path: z.string(), search: z.string(), replace: z.string() })
      .transform(({ path, search, replace }) => edit(path, [[search, replace]])),
    update_todo_list: z.object({ todos: z.string() }).transform(({ todos }) => todosIn(todos)),
    read_file: plain('read'),
    list_files: plain('search'),
    search_files: plain('search'),
    glob: plain('search'),
    grep: plain('search'),
  }),
);

/** Its arguments may be JSON text. */
export function actOfCall(tool: string | undefined, given: unknown): Act | undefined {
  return CALLS.get(tool)?.safeParse(argumentsIn(given)).data;
}

function blocksIn(diff: string): [string, string][] {
  return diff.split(/^>{7} REPLACE/m).flatMap((block): [string, string][] => {
    const [, before, after = ''] = BLOCK.exec(block) ?? [];
    return before === undefined ? [] : [[before, after]];
  });
}

function todosIn(list: string): Act | undefined {
  const steps = Array.from(list.matchAll(TODO), ([, mark = '', label = '']) =>
    stepOf(label, mark === ' ' ? 'pending' : /x/i.test(mark) ? 'completed' : 'in_progress'),
  );
  return steps.length > 0 ? { tool: 'todos', steps } : undefined;
}
