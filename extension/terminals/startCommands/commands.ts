import { splitCommands, type Word } from './words';

export interface Assignment {
  readonly name: string;
  readonly value: Word;
}

/** What a simple command runs, after its assignments and wrappers such as `sudo` are removed. */
export interface TypedCommand {
  /** In lower case, without folder or Windows extension. Empty if nothing is run. */
  readonly program: string;
  readonly args: readonly Word[];
  readonly assignments: readonly Assignment[];
  /** Whether the assignments are exported, and so apply to the rest of the line. */
  readonly exports: boolean;
}

const KEYWORDS = ['!', '}', 'and', 'begin', 'do', 'done', 'else', 'end', 'fi', 'if', 'not', 'or', 'then'];

/** Words that run the rest of the command, each with those of its options that take a value. */
const WRAPPERS = new Map<string, readonly string[]>([
  ...[...KEYWORDS, 'bunx', 'command', 'nohup', 'time'].map((name) => [name, []] as const),
  ['env', ['-u', '--unset', '-C', '--chdir']],
  ['exec', ['-a']],
  ['nice', ['-n']],
  ['npx', ['-p', '--package']],
  ['sudo', ['-u', '--user', '-g', '--group']],
]);

export function commandsIn(line: string): TypedCommand[] {
  return splitCommands(line).map(commandOf);
}

export function commandOf(words: readonly Word[]): TypedCommand {
  const assignments: Assignment[] = [];
  let valueOptions: readonly string[] | undefined;
  let previous = '';

  for (const [index, word] of words.entries()) {
    const program = programOf(word.text);
    const assignment = assignmentIn(word);
    const isOption = valueOptions && (word.text.startsWith('-') || valueOptions.includes(previous));
    // `command -v git` only looks the program up.
    if (previous === 'command' && program === '-v') break;
    previous = word.text;

    if (isOption) continue;
    if (assignment) assignments.push(assignment);
    else if (WRAPPERS.has(program)) valueOptions = WRAPPERS.get(program);
    else {
      const args = words.slice(index + 1);
      const exported = exportedBy(program, args);
      return { program, args, assignments: exported ?? assignments, exports: exported !== undefined };
    }
  }
  return { program: '', args: [], assignments, exports: false };
}

export function programOf(path: string): string {
  const file = path.split(/[\\/]/).at(-1) ?? '';
  // `npx` takes a version after the name.
  return file.toLowerCase().replace(/\.(?:exe|cmd|bat|ps1)$|@[^@]*$/, '');
}

function assignmentIn(word: Word): Assignment | undefined {
  const name = /^([A-Za-z_]\w*)=/.exec(word.text)?.[1];
  return name ? { name, value: { ...word, text: word.text.slice(name.length + 1) } } : undefined;
}

function exportedBy(program: string, args: readonly Word[]): Assignment[] | undefined {
  if (program === 'export') return args.flatMap((word) => assignmentIn(word) ?? []);
  // fish: `set -gx NAME value`.
  const isExport = program === 'set' && args.some(({ text }) => /^(?:-[glU]*x[glU]*|--export)$/.test(text));
  const [name, value] = args.filter(({ text }) => !text.startsWith('-'));
  return isExport && name && value ? [{ name: name.text, value }] : undefined;
}
