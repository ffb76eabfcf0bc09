import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { DEFAULT_MINUTES } from '../../shared/snapshots';
import { GROUPINGS } from '../../shared/usage';
import { agents, terminalAgents } from '../agents';
import { hasCode, messageOf } from '../system/errors';
import type { ChangesOptions } from './changes';
import { addCompletionCommands } from './completion';
import { addDrivingCommands } from './driving/commands';
import { addHostCommands, Forwarded } from './hosts/commands';
import type { InstallOptions } from './install';
import { type Machine, openMachine } from './machine';
import { warn, WrongUsage } from './output';
import { nonBlank, oneOf, turnNumber, wholeNumber } from './parsers';
import type { RestoreOptions } from './restore';
import { SESSION_STATUSES } from './rows';
import type { SearchOptions } from './search';
import { listSessions, type SessionsOptions } from './sessions';
import type { ShowOptions } from './show';
import type { SnapshotOptions } from './snapshot';
import type { UsageOptions } from './usage';

const COULD_NOT = 1;
const WRONG_USAGE = 2;

interface CommonOptions {
  readonly json?: boolean;
  readonly configFolder?: readonly string[];
}

const program = new Command('ai-workspace')
  .description(
    `Starts, drives, lists, searches, saves and restores the sessions of coding agents (${agents.map(({ label }) => label).join(', ')}) on this machine or a host, and keeps threads.`,
  )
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

const agentIds = agents.map(({ id }) => id);
const common = (): CommonOptions => program.opts();

// Most commands load on demand, so that a listing does not pay for them.
program
  .command('sessions')
  .description('list the live sessions, newest first')
  .option('--all', 'add past conversations')
  .option(
    '--status <status>',
    `only those with this status: ${SESSION_STATUSES.join(', ')}`,
    oneOf(SESSION_STATUSES),
  )
  .option('--project <project>', 'only those under this folder, given by its name or its path', nonBlank)
  .option('--agent <agent>', `only those of this agent: ${agentIds.join(', ')}`, oneOf(agentIds))
  .action(async (options: SessionsOptions) => listSessions(await machine(), { ...common(), ...options }));

program
  .command('workspaces')
  .description('list the workspaces and their terminals, most recently used first')
  .action(async () => (await import('./workspaces')).listWorkspaces(await machine(), common()));

addDrivingCommands(program, machine);

program
  .command('show')
  .description('print what was said in a session')
  .argument('<id>', 'its id, or enough of its start', nonBlank)
  .option('--last <n>', 'only the last n messages', wholeNumber)
  .action(async (id: string, options: ShowOptions) =>
    (await import('./show')).showSession(await machine(), id, { ...common(), ...options }),
  );

program
  .command('changes')
  .description('list the edits of a session, commit only those, or undo a turn')
  .argument('<name>', "a terminal's name or id, or the start of a session's id", nonBlank)
  .option('--turn <n>', 'only this turn, counted from 1', turnNumber)
  .addOption(new Option('--commit <message>', 'commit them, and nothing else').argParser(nonBlank))
  .addOption(new Option('--undo', 'undo that turn, or the last that has edits').conflicts(['commit', 'redo']))
  .addOption(new Option('--redo', 'put back that turn, or the one that was undone last').conflicts('commit'))
  .action(async (name: string, options: ChangesOptions) =>
    (await import('./changes')).runChanges(await machine(), name, { ...common(), ...options }),
  );

program
  .command('search')
  .description('find conversations by their title, what was said, branches, files edited and commands run')
  .argument('[words...]', `all must be there, in any order; '"two words"' is a phrase; put -- before a dash`)
  .option('--project <project>', 'only those under this folder, given by its name or its path', nonBlank)
  .option('--agent <agent>', `only those of this agent: ${agentIds.join(', ')}`, oneOf(agentIds))
  .option('--since <date>', 'only those with a message since 2026-03-04, yesterday or 7d ago')
  .option('--file <path>', 'only those that edited this file; the end of a path will do', nonBlank)
  .action(async (words: string[], options: SearchOptions) =>
    (await import('./search')).searchSessions(await machine(), words.join(' '), { ...common(), ...options }),
  );

program
  .command('usage')
  .description("add up the tokens that agents have used, and show each account's quota")
  .option('--since <date>', 'only those since 2026-03-04, today or 7d ago')
  .option('--by <what>', `a row for each ${GROUPINGS.join(', ')}`, oneOf(GROUPINGS), 'day')
  .action(async (options: UsageOptions) =>
    (await import('./usage')).showUsage(await machine(), { ...common(), ...options }),
  );

program
  .command('snapshot')
  .description('save what is open on this machine')
  .argument('[minutes]', 'how far back a conversation counts as recent', wholeNumber, DEFAULT_MINUTES)
  .option('--auto', 'ask nothing, save no history rows, and keep a good snapshot if nothing is live')
  .option('--open-only', 'only what is open in a terminal')
  .addOption(
    new Option('--agent <agent>', 'whose sessions')
      .choices([...terminalAgents.map(({ id }) => id), 'all'])
      .default('all'),
  )
  .option('--out <file>', 'save to this file')
  .option('--history', 'add what was open before the last shutdown, however long ago')
  .option('--no-history', 'leave that out')
  .action(async (minutes: number, options: SnapshotOptions) =>
    (await import('./snapshot')).saveSnapshot(await machine(), minutes, { ...common(), ...options }),
  );

program
  .command('restore')
  .description('bring back the sessions of a snapshot that are not running')
  .option('--all', 'ask nothing')
  .option('--dry-run', 'print the commands, and run none')
  .option('--file <file>', 'this snapshot, and not the latest')
  .addOption(new Option('--in <target>', 'where to open them').choices(['vscode', 'tmux', 'wt']))
  .option('--trust', 'also use flags that were not recorded on this machine')
  .action(async (options: RestoreOptions) =>
    (await import('./restore')).restoreSnapshot(await machine(), { ...common(), ...options }),
  );

addHostCommands(program);

const threads = program.command('threads').description('keep long-running work in linked Markdown');
program.hook('preSubcommand', async (_, chosen) => {
  if (chosen === threads)
    (await import('./threads')).addThreadCommands(threads, () => common().json === true);
});

program
  .command('install')
  .description('put the extension into your editor')
  .option('--editor <command>', 'its command or path, instead of the first found on PATH', nonBlank)
  .action(async (options: InstallOptions) =>
    (await import('./install')).installExtension(__dirname, { ...common(), ...options }),
  );

program
  .command('doctor')
  .description(
    'check the agents, their folders and this machine, in a report without names (the JSON has whole paths)',
  )
  .action(async () =>
    (await import('./doctor')).examine(await openMachine(common().configFolder ?? []), common()),
  );

addCompletionCommands(program);

async function machine(): Promise<Machine> {
  const opened = await openMachine(common().configFolder ?? []);
  opened.problems.forEach(warn);
  return opened;
}

process.stdout.on('error', (error) => {
  // A reader such as `head` has seen enough.
  if (hasCode(error, 'EPIPE')) process.exit(0);
  warn(messageOf(error));
  process.exit(COULD_NOT);
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof Forwarded) return;
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    warn(messageOf(error));
    process.exitCode = error instanceof WrongUsage ? WRONG_USAGE : COULD_NOT;
  }
});
