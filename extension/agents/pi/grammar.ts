import { words } from '../arguments';
import type { FlagGrammar } from '../flagGrammar';

export const grammar: FlagGrammar = {
  aliases: new Map(
    Object.entries({
      '-a': '--approve',
      '-c': '--continue',
      '-e': '--extension',
      '-h': '--help',
      '-n': '--name',
      '-na': '--no-approve',
      '-nbt': '--no-builtin-tools',
      '-nc': '--no-context-files',
      '-ne': '--no-extensions',
      '-np': '--no-prompt-templates',
      '-ns': '--no-skills',
      '-nt': '--no-tools',
      '-p': '--print',
      '-r': '--resume',
      '-t': '--tools',
      '-v': '--version',
      '-xt': '--exclude-tools',
    }),
  ),
  switches: words(`
    --approve --continue --help --no-approve --no-builtin-tools --no-context-files --no-extensions --no-mcp
    --no-prompt-templates --no-session --no-skills --no-themes --no-tools --offline --print --resume --verbose
    --version`),
  oneValue: words(`
    --agent-dir --api-key --append-system-prompt --exclude-tools --export --extension --fork --mode --model
    --models --name --prompt-template --provider --session --session-dir --session-id --skill --system-prompt
    --theme --thinking --tools --tui-mode --use-theme`),
  optionalValue: ['--list-models'],
  manyValues: [],
  // Not `--extension`, which may name a package.
  paths: words('--agent-dir --prompt-template --session-dir --skill --theme'),
  oneWord: words(
    '--api-key --exclude-tools --mode --model --models --provider --session-id --thinking --tools',
  ),
};
