import type { Variables } from '../agent';
import { anyOf, words } from '../arguments';

/** It loads a plugin's extension. `--experimental` would too, but is saved into the user's settings. */
export const [FEATURES, EXTENSIONS] = ['COPILOT_CLI_ENABLED_FEATURE_FLAGS', 'EXTENSIONS'];

export const ALLOW_ALL = 'COPILOT_ALLOW_ALL';

export function allowsAllTools(environment: Readonly<Record<string, string | undefined>>): boolean {
  return /^\s*(true|1|yes|on|y)\s*$/i.test(environment[ALLOW_ALL] ?? '');
}

const PLAIN = anyOf(`
  COPILOT_(ALLOW_ALL|API_URL|ASSISTED_APPROVAL|AUTO_TIER|GH_HOST|HOME|MODEL|OFFLINE|PROVIDERS_CONFIG) GH_HOST
  COPILOT_PROVIDER_(AZURE_API_VERSION|BASE_URL|MAX_(OUTPUT|PROMPT)_TOKENS|MODEL_ID|TRANSPORT|TYPE|WIRE_API|WIRE_MODEL)`);
/** A command that prints a key, or a header, may have the key in it. */
const KEYS = anyOf(`
  COPILOT_PROVIDER_(API_KEY|API_KEY_COMMAND|BEARER_TOKEN|HEADERS) (COPILOT_GITHUB|GH|GITHUB)_TOKEN`);

export const variables: Variables = {
  switches: words(`
    COPILOT_ALLOW_ALL COPILOT_API_URL COPILOT_ASSISTED_APPROVAL COPILOT_GH_HOST COPILOT_GITHUB_TOKEN
    COPILOT_PROVIDERS_CONFIG COPILOT_PROVIDER_BASE_URL COPILOT_PROVIDER_WIRE_MODEL GH_HOST GH_TOKEN GITHUB_TOKEN`),
  among(environment) {
    const names = Object.keys(environment);
    return Promise.resolve({
      plain: names.filter((name) => PLAIN.test(name)),
      keys: names.filter((name) => KEYS.test(name)),
    });
  },
};
