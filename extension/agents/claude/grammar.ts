import { words } from '../arguments';
import type { FlagGrammar } from '../flagGrammar';

export const grammar: FlagGrammar = {
  aliases: new Map([
    ['-c', '--continue'],
    ['-d', '--debug'],
    ['-n', '--name'],
    ['-p', '--print'],
    ['-r', '--resume'],
    ['-w', '--worktree'],
    ['--allowed-tools', '--allowedTools'],
    ['--background', '--bg'],
    ['--disallowed-tools', '--disallowedTools'],
  ]),
  switches: words(`
    --allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bare --bg --brief
    --chrome --continue --dangerously-skip-permissions --desktop --disable-slash-commands
    --exclude-dynamic-system-prompt-sections --fork-session --ide --no-chrome --no-session-persistence
    --print --restricted --safe-mode --strict-mcp-config --tmux --verbose`),
  oneValue: words(`
    --agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort
    --environment --fallback-model --max-budget-usd --model --name --permission-mode --permission-prompts
    --plugin-dir --plugin-url --remote-control-session-name-prefix --session-id --setting-sources --settings
    --system-prompt --system-prompt-file --system-prompt-snapshot`),
  optionalValue: words(`
    --cloud --debug --from-pr --prompt-suggestions --remote-control --resume --teleport --worktree`),
  manyValues: words('--add-dir --allowedTools --betas --disallowedTools --file --mcp-config --tools'),
  paths: words(`
    --add-dir --agents --append-system-prompt-file --mcp-config --plugin-dir --settings
    --system-prompt-file`),
  oneWord: words(`
    --agent --autocompact --betas --debug --effort --environment --fallback-model --from-pr --max-budget-usd
    --model --permission-mode --permission-prompts --plugin-url --prompt-suggestions --session-id
    --setting-sources --system-prompt-snapshot --teleport --worktree`),
};
