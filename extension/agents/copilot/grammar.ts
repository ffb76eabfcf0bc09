import { words } from '../arguments';
import type { FlagGrammar } from '../flagGrammar';

export const grammar: FlagGrammar = {
  aliases: new Map(
    Object.entries({
      '-h': '--help',
      '-i': '--interactive',
      '-n': '--name',
      '-p': '--prompt',
      '-r': '--resume',
      '-s': '--silent',
      '-v': '--version',
      '-w': '--worktree',
      '--effort': '--reasoning-effort',
      '--yolo': '--allow-all',
    }),
  ),
  switches: words(`
    --acp --allow-all --allow-all-mcp-server-instructions --allow-all-paths --allow-all-tools --allow-all-urls
    --assisted-approval --autopilot --banner --cloud --continue --disable-builtin-mcps --disable-client-telemetry
    --disallow-temp-dir --enable-all-github-mcp-tools --enable-memory --enable-reasoning-summaries --experimental
    --fleet --headless --help --no-ask-user --no-auto-login --no-auto-update --no-bash-env --no-color
    --no-custom-instructions --no-eager-powershell-resolution --no-experimental --no-mouse --no-remote
    --no-remote-export --no-sandbox --plain-diff --plan --remote --remote-export --sandbox --screen-reader --server
    --share-gist --silent --stdio --trust-folder --ui-server --version`),
  oneValue: words(`
    -C --add-dir --add-github-mcp-tool --add-github-mcp-toolset --additional-mcp-config --agent --ahp-host-token
    --attachment --auth-token-env --auto-tier --config-dir --context --disable-mcp-server --dynamic-retrieval
    --enable-mcp-server --environment-compute-id --environment-host --extension-sdk-path --host --interactive
    --log-dir --log-level --max-ai-credits --max-autopilot-continues --mcp-github-auth --mode --model --name
    --new-session-id --output-format --plugin-dir --port --prefer-version --prompt --reasoning-effort --session-id
    --stream --usage-output-file`),
  optionalValue: words('--bash-env --connect --mouse --resume --share --worktree'),
  manyValues: words(
    '--allow-tool --allow-url --available-tools --deny-tool --deny-url --excluded-tools --secret-env-vars',
  ),
  paths: words('--add-dir --extension-sdk-path --plugin-dir'),
  oneWord: words('--auto-tier --context --log-level --mode --model --reasoning-effort --session-id'),
};
