import { Argument, type Command, InvalidArgumentError } from 'commander';
import { Name } from '../../../shared/model';
import { terminalAgents } from '../../agents';
import { parseValue } from '../../system/json';
import type { Machine } from '../machine';
import { WrongUsage } from '../output';
import { nonBlank, oneOf } from '../parsers';
import type { NewOptions } from './starting';

const NAME = "a terminal's name or id, or the start of a session's id";
const VERDICTS = ['allow', 'deny'];

/** The commands that start agents and talk to them, with or without an editor. */
export function addDrivingCommands(program: Command, machine: () => Promise<Machine>): void {
  const format = (): { json?: boolean } => ({ json: program.opts<{ json?: boolean }>().json });
  const agentIds = terminalAgents.map(({ id }) => id);

  program
    .command('new')
    .description('start an agent in a new terminal of a workspace')
    .usage('[options] <agent> [prompt] [-- args...]')
    .argument('<agent>', agentIds.join(', '), oneOf(agentIds))
    .argument('[prompt...]', "its first prompt, in quotes; what follows -- is the agent's own arguments")
    .option('--workspace <workspace>', 'in this workspace, which is made if it is missing', aName)
    .option('--name <text>', "the terminal's name", aName)
    .option('--cwd <folder>', 'in this folder, and not the current one', nonBlank)
    .option('--worktree <branch>', "in this worktree of the folder's repository", nonBlank)
    .action(async (agent: string, words: string[], options: NewOptions) => {
      // Commander drops the `--`, and with it the line between the prompt and the arguments.
      const dashes = process.argv.indexOf('--');
      const count = dashes < 0 ? 0 : Math.min(words.length, process.argv.length - dashes - 1);
      const [prompt = '', ...more] = words.slice(0, words.length - count);
      if (more.length > 0)
        throw new WrongUsage('Put the prompt in quotes, and the arguments of the agent after --.');
      const wanted = { agent, prompt: prompt.trim(), args: words.slice(words.length - count) };
      await (await import('./starting')).newAgent(await machine(), wanted, { ...format(), ...options });
    });

  program
    .command('open')
    .description('bring back the terminals of a workspace, with their conversations')
    .argument('<workspace>', 'its name or id', nonBlank)
    .action(async (workspace: string) =>
      (await import('./starting')).openWorkspace(await machine(), workspace, format()),
    );

  program
    .command('attach')
    .description('show an agent that is kept alive in this terminal; Ctrl+\\ leaves it running')
    .argument('<name>', NAME, nonBlank)
    .action(async (name: string) => (await import('./starting')).attach(await machine(), name, format()));

  program
    .command('stop')
    .description('stop an agent and close its terminal; its conversation is kept')
    .argument('<name>', NAME, nonBlank)
    .action(async (name: string) =>
      (await import('./starting')).stopTerminal(await machine(), name, format()),
    );

  program
    .command('send')
    .description('send an agent a message, now or after its turn')
    .argument('<name>', NAME, nonBlank)
    .argument('<text>', 'the message, or - to read it from standard input')
    .action(async (name: string, text: string) =>
      (await import('./talking')).send(await machine(), name, text, format()),
    );

  program
    .command('needs')
    .description('list what agents are asking you')
    .action(async () => (await import('./talking')).listNeeds(await machine(), format()));

  program
    .command('answer')
    .description('allow or deny what an agent asks')
    .argument('<id>', 'of the prompt, as "needs" lists it', nonBlank)
    .addArgument(new Argument('<verdict>', 'what to do').choices(VERDICTS).argParser(oneOf(VERDICTS)))
    .argument('[text]', 'why it is denied, or the answer to a question')
    .action(async (id: string, verdict: string, text: string | undefined) =>
      (await import('./talking')).answer(await machine(), { id, verdict, text }, format()),
    );

  program
    .command('wait')
    .description("wait until an agent's turn ends or it needs you, and print its reply")
    .argument('<name>', NAME, nonBlank)
    .option('--timeout <seconds>', 'give up after this long', seconds)
    .action(async (name: string, options: { timeout?: number }) =>
      (await import('./talking')).wait(await machine(), name, { ...format(), ...options }),
    );
}

function aName(text: string): string {
  const parsed = parseValue(Name, text);
  if (!parsed.ok) throw new InvalidArgumentError(parsed.reason);
  return parsed.value;
}

function seconds(text: string): number {
  if (!/^\s*\d+(\.\d+)?\s*$/.test(text))
    throw new InvalidArgumentError('It must be a number of seconds, 0 or more.');
  return Number(text);
}
