import type { Variables } from '../agent';
import { anyOf, words } from '../arguments';
import { providerVariablesIn } from '../providerVariables';

const PLAIN = words(
  'OPENCODE_CONFIG OPENCODE_CONFIG_DIR OPENCODE_DB OPENCODE_DISABLE_PROJECT_CONFIG OPENCODE_PERMISSION',
);
/** Settings that are given as text may hold a provider's key. */
const KEYS = words('OPENCODE_AUTH_CONTENT OPENCODE_CONFIG_CONTENT');
const OWN = anyOf(`${PLAIN.join(' ')} XDG_(CONFIG|DATA)_HOME`);

export const variables: Variables = {
  switches: [...PLAIN, ...KEYS],
  among(environment) {
    const { plain, keys } = providerVariablesIn(environment, OWN);
    // Without its password, `--port` would come back open to all.
    const own = [...KEYS, 'OPENCODE_SERVER_PASSWORD'].filter((name) => name in environment);
    return Promise.resolve({ plain, keys: [...keys, ...own] });
  },
};
