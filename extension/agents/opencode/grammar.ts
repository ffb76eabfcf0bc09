import { words } from '../arguments';
import type { FlagGrammar } from '../flagGrammar';

export const grammar: FlagGrammar = {
  aliases: new Map(
    Object.entries({
      '-c': '--continue',
      '-h': '--help',
      '-m': '--model',
      '-s': '--session',
      '-v': '--version',
      '--dangerously-skip-permissions': '--auto',
      '--yolo': '--auto',
    }),
  ),
  switches: words(
    '--auto --continue --fork --help --mdns --mini --no-auto --no-replay --print-logs --pure --version',
  ),
  oneValue: words(
    '--agent --hostname --log-level --mdns-domain --model --port --prompt --replay-limit --session',
  ),
  optionalValue: [],
  manyValues: ['--cors'],
  paths: [],
  oneWord: words('--hostname --log-level --mdns-domain --model --port --replay-limit --session'),
};
