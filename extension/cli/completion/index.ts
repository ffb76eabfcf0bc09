import { Argument, type Command } from 'commander';
import { formatJson } from '../../system/json';
import { print } from '../output';
import { type Shell, SHELLS } from './shells';

export function addCompletionCommands(program: Command): void {
  program
    .command('completion')
    .description('print the script that makes Tab complete this command in a shell')
    .addArgument(new Argument('<shell>', 'which one').choices(SHELLS))
    .action(async (shell: Shell) => {
      const script = (await import('./scripts')).SCRIPTS[shell];
      await print(program.opts().json ? formatJson({ shell, script }) : script);
    });

  program
    .command('tab-pressed', { hidden: true })
    .addArgument(new Argument('<shell>').choices(SHELLS))
    .action(async (shell: Shell) => {
      // A key press writes nothing, and the code cache would be saved at the exit.
      process.removeAllListeners('exit');
      await print(await (await import('./reply')).replyTo(shell, program, process.env).catch(() => ''));
    });
}
