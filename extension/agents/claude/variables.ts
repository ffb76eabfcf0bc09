import { join, resolve } from 'node:path';
import * as z from 'zod';
import { readText } from '../../system/files';
import { tryParseJson } from '../../system/json';
import type { SensitiveFlag, Variables } from '../agent';
import { anyOf } from '../arguments';

const PLAIN = anyOf(`
  ANTHROPIC_(\\w+_)?(BASE_URL|MODEL|PROJECT|PROJECT_ID|WORKSPACE_ID) ANTHROPIC_(CONFIG_DIR|PROFILE|UNIX_SOCKET)
  ANTHROPIC_(BEDROCK_REGION_PREFIX|FEDERATION_RULE_ID|FOUNDRY_RESOURCE|IDENTITY_TOKEN_FILE|ORGANIZATION_ID)
  CLAUDE_CODE_USE_(ANTHROPIC_\\w+|BEDROCK|FOUNDRY|GATEWAY|MANTLE|VERTEX) CLAUDE_CODE_SKIP_\\w+_AUTH
  CLAUDE_CODE_(CUSTOM_OAUTH_URL|SUBAGENT_MODEL) CLAUDE_(SECURESTORAGE_)?CONFIG_DIR CLOUD_ML_REGION
  VERTEX_REGION_\\w+`);
const KEYS = anyOf(`
  ANTHROPIC_(AWS_|FOUNDRY_)?(API_KEY|AUTH_TOKEN) ANTHROPIC_(CUSTOM_HEADERS|IDENTITY_TOKEN)
  CLAUDE_CODE_OAUTH_(REFRESH_)?TOKEN`);

/** A cloud's own variables serve the user's other work too, so they count only where it is the provider. */
const USES_CLOUD = anyOf('CLAUDE_CODE_USE_(ANTHROPIC_\\w+|BEDROCK|MANTLE|VERTEX)');
const CLOUD_PLAIN = anyOf(`
  AWS_(CONFIG_FILE|DEFAULT_REGION|PROFILE|REGION|SHARED_CREDENTIALS_FILE) CLOUDSDK_CONFIG GCLOUD_PROJECT
  GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_PROJECT)`);
const CLOUD_KEYS = anyOf('AWS_ACCESS_KEY_ID AWS_BEARER_TOKEN_BEDROCK');

/** By the provider that a transcript names. */
const PROVIDER_SWITCHES: Readonly<Partial<Record<string, string>>> = {
  customEndpoint: 'ANTHROPIC_BASE_URL',
  anthropicAws: 'CLAUDE_CODE_USE_ANTHROPIC_AWS',
  bedrock: 'CLAUDE_CODE_USE_BEDROCK',
  foundry: 'CLAUDE_CODE_USE_FOUNDRY',
  mantle: 'CLAUDE_CODE_USE_MANTLE',
  vertex: 'CLAUDE_CODE_USE_VERTEX',
};
const PROVIDER_VARIABLES = Object.values(PROVIDER_SWITCHES).flatMap((name) => name ?? []);

const Settings = z.object({ env: z.record(z.string(), z.unknown()) });

export const variables: Variables = {
  switches: [
    ...PROVIDER_VARIABLES,
    'ANTHROPIC_API_KEY',
    'ANTHROPIC_AUTH_TOKEN',
    'ANTHROPIC_PROFILE',
    'CLAUDE_CODE_OAUTH_TOKEN',
  ],

  among(environment) {
    const names = Object.keys(environment);
    const inCloud = names.some((name) => USES_CLOUD.test(name));
    return Promise.resolve({
      plain: names.filter((name) => PLAIN.test(name) || (inCloud && CLOUD_PLAIN.test(name))),
      keys: names.filter((name) => KEYS.test(name) || (inCloud && CLOUD_KEYS.test(name))),
    });
  },

  async neededFor(provider, { homeFolder, cwd, flags }) {
    const name = PROVIDER_SWITCHES[provider];
    if (name === undefined) return { set: [], unset: provider === 'anthropic' ? PROVIDER_VARIABLES : [] };
    const files = [
      join(homeFolder, 'settings.json'),
      ...['settings.json', 'settings.local.json'].map((file) => join(cwd, '.claude', file)),
      ...flags.flatMap((word) => /^--settings=(.+)/s.exec(word)?.[1] ?? []).map((file) => resolve(cwd, file)),
    ];
    for (const file of files) {
      const text = await readText(file).catch(() => undefined);
      if (tryParseJson(Settings, text ?? '')?.env[name]) return { set: [], unset: [] };
    }
    return { set: [name], unset: [] };
  },
};

export function isVital({ flag, value }: SensitiveFlag): boolean {
  return flag === '--settings' && /"(env|apiKeyHelper|permissions|sandbox|hooks)"/.test(value);
}
