import { homedir } from 'node:os';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { HostName } from '../../hosts/names';
import { parseValue } from '../../system/json';
import { dataFolderOf } from '../../system/paths';
import { WrongUsage } from '../output';
import { wholeNumber } from '../parsers';

const ONLY_HERE = ['hosts', 'install', 'completion', 'serve', 'install-command'];

/** `hosts`, `--host`, and what another machine runs here. */
export function addHostCommands(program: Command): void {
  const options = (): { json?: boolean; host?: string; columns?: number } => program.opts();

  program
    .option('--host <host>', 'run the command on this one of your hosts', aHost)
    // The width of the caller's terminal, where the output goes there through a pipe.
    .addOption(new Option('--columns <n>').argParser(wholeNumber).hideHelp())
    .hook('preAction', async (_, command) => {
      const { host, columns, json = false } = options();
      if (columns !== undefined) process.stdout.columns = columns;
      if (host === undefined) return;
      const name = (command.parent === program ? command : command.parent)?.name() ?? '';
      if (ONLY_HERE.includes(name)) throw new WrongUsage(`"${name}" takes no --host.`);
      const forwarded = { host, name, operands: command.args, args: process.argv.slice(2), json };
      await (await import('./forward')).forward(forwarded);
      throw new Forwarded();
    });

  const hosts = program
    .command('hosts')
    .description('list the other machines whose agents you see, and whether each can be reached')
    .action(async () => (await import('./manage')).listHosts(options()));
  hosts
    .command('add')
    .description('add a machine that your ssh reaches, or wsl:DISTRIBUTION')
    .argument('<new-host>', 'a name of your ssh config, user@host or wsl:DISTRIBUTION', aHost)
    .option('--copy', 'copy this command there, without asking')
    .action(async (host: string, own: { copy?: boolean }) =>
      (await import('./manage')).addHost(host, { ...options(), ...own }),
    );
  hosts
    .command('remove')
    .description('take a host off the list; its agents run on')
    .argument('<host>', 'its name', aHost)
    .action(async (host: string) => (await import('./manage')).removeHost(host, options()));

  program.command('serve', { hidden: true }).action(async () => (await import('./serve')).serve());
  program.command('install-command', { hidden: true }).action(async () => {
    const { env, platform, execPath: runtime } = process;
    const places = { userHome: homedir(), dataFolder: dataFolderOf(env, homedir()), bundleFolder: __dirname };
    await (await import('../../system/commandLine')).installCommandLine({ ...places, platform, runtime });
  });
}

/** Keeps a command that has run on a host from running here too. */
export class Forwarded extends Error {}

function aHost(text: string): string {
  const parsed = parseValue(HostName, text);
  if (!parsed.ok) throw new InvalidArgumentError(parsed.reason);
  return parsed.value;
}
