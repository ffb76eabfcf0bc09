import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { version } from '../../package.json';
import { refusalOf } from '../history/search';
import { hasCode, messageOf } from '../system/errors';
import { examine } from './doctor';
import { type Machine, openMachine } from './machine';
import { warn } from './output';
import { searchSessions } from './search';
import { listSessions, type SessionsOptions } from './sessions';
import { type ShowOptions, showSession } from './show';

const COULD_NOT = 1;
const WRONG_USAGE = 2;

interface CommonOptions {
  readonly json?: boolean;
  readonly configFolder?: readonly string[];
}

const program = new Command('ai-workspace')
  .description('Lists, shows and searches the sessions of Claude Code, Codex and Bob on this machine.')
  .version(version)
  .option('--json', 'print JSON for scripts')
  .option(
    '--config-folder <folder>',
    'also read this config folder (may be repeated)',
    (folder: string, earlier: string[] | undefined) => [...(earlier ?? []), folder],
  )
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help for usage.')
  .exitOverride();

const common = (): CommonOptions => program.opts();

program
  .command('sessions')
  .description('list the live sessions, newest first')
  .option('--all', 'add past conversations')
  .action(async (options: SessionsOptions) => listSessions(await machine(), { ...common(), ...options }));

program
  .command('show')
  .description('print what was said in a session')
  .argument('<id>', 'its id, or enough of its start', nonBlank)
  .option('--last <n>', 'only the last n messages', wholeNumber)
  .action(async (id: string, options: ShowOptions) =>
    showSession(await machine(), id, { ...common(), ...options }),
  );

program
  .command('search')
  .description('find the conversations in which a text was said, in any letter case')
  .argument('<text...>', 'taken literally; put -- before one that starts with a dash')
  .action(async (words: string[]) => {
    const text = words.join(' ');
    const refusal = refusalOf(text);
    if (refusal) program.error(`error: ${refusal}`);
    await searchSessions(await machine(), text, common());
  });

program
  .command('doctor')
  .description('say which agents and folders were found, and what could not be read')
  .action(async () => examine(await openMachine(common().configFolder ?? []), common()));

async function machine(): Promise<Machine> {
  const opened = await openMachine(common().configFolder ?? []);
  opened.problems.forEach(warn);
  return opened;
}

function nonBlank(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It is blank.');
  return text;
}

function wholeNumber(text: string): number {
  if (!/^\s*\d+\s*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 0 or more.');
  return Number(text);
}

process.stdout.on('error', (error) => {
  // A reader such as `head` has seen enough.
  if (hasCode(error, 'EPIPE')) process.exit(0);
  warn(messageOf(error));
  process.exit(COULD_NOT);
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    warn(messageOf(error));
    process.exitCode = COULD_NOT;
  }
});
