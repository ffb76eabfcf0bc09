import { join } from 'node:path';
import { readText } from '../../system/files';
import type { SensitiveFlag, Variables } from '../agent';
import { anyOf, splitArguments } from '../arguments';
import { grammar } from './grammar';

const PLAIN = anyOf(`
  CODEX_(HOME|OSS_BASE_URL|OSS_PORT|SQLITE_HOME)
  OPENAI_(BASE_URL|FEDERATION_RULE_ID|IDENTITY_TOKEN_FILE|ORGANIZATION|PROJECT)`);
const KEYS = ['CODEX_ACCESS_TOKEN', 'CODEX_API_KEY', 'OPENAI_API_KEY'];
/** In a config file or a `--config` flag. */
const PROVIDER_KEY = /\benv_key\s*=\s*["']?(\w+)/g;

export const variables: Variables = {
  switches: ['CODEX_ACCESS_TOKEN', 'CODEX_API_KEY', 'CODEX_OSS_BASE_URL', 'OPENAI_BASE_URL'],

  async among(environment, { homeFolder, args }) {
    const { flags } = splitArguments(args, grammar);
    const valuesOf = (wanted: string): string[] =>
      flags.flatMap(({ name, value }) => (name === wanted && value ? value : []));
    const files = ['config.toml', ...valuesOf('--profile').map((name) => `${name}.config.toml`)];
    const configs = await Promise.all(files.map((file) => readText(join(homeFolder, file)).catch(() => '')));
    const named = [...configs, ...valuesOf('--config')].flatMap((text = '') =>
      Array.from(text.matchAll(PROVIDER_KEY), ([, name]) => name),
    );
    const keys = [...KEYS, ...named, ...valuesOf('--remote-auth-token-env')];
    const names = Object.keys(environment);
    return {
      plain: names.filter((name) => PLAIN.test(name)),
      keys: names.filter((name) => keys.includes(name)),
    };
  },
};

/** A rollout has a thread's permissions and the name of its provider, but not where that is. */
export function isVital({ value }: SensitiveFlag): boolean {
  return /^\s*(model_providers\b|\w*base_url)/.test(value);
}
