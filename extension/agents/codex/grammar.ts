import { words } from '../arguments';
import type { FlagGrammar } from '../flagGrammar';

export const grammar: FlagGrammar = {
  aliases: new Map([
    ['-a', '--ask-for-approval'],
    ['-c', '--config'],
    ['-C', '--cd'],
    ['-i', '--image'],
    ['-m', '--model'],
    ['-p', '--profile'],
    ['-s', '--sandbox'],
    ['--dangerously-bypass-approvals-and-sandbox', '--yolo'],
  ]),
  switches: words(`
    --all --approve-for-me --cloud --dangerously-bypass-hook-trust --full-auto --include-non-interactive --last
    --no-alt-screen --no-daemon --oss --search --strict-config --worktree --yolo`),
  oneValue: words(`
    --add-dir --ask-for-approval --cd --config --disable --enable --env --local-provider --model --profile
    --remote --remote-auth-token-env --sandbox`),
  optionalValue: [],
  manyValues: ['--image'],
  paths: ['--add-dir', '--cd', '--image'],
  oneWord: words(`
    --ask-for-approval --disable --enable --env --local-provider --model --profile --remote
    --remote-auth-token-env --sandbox`),
};

/** Subcommands that show no conversation. */
export const otherCommands = words(`
  app-server archive completion debug delete doctor e exec exec-server features help login logout mcp
  migrate-nfs-db migrate-rollouts plugin queue remote-control review sandbox unarchive update`);
