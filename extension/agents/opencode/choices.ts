import * as l10n from '@vscode/l10n';
import type { Choices, Flags } from '../agent';
import type { Mode } from '../descriptor';
import type { LeewayCapability } from '../leeway';

const [AGENT, MODEL] = ['--agent=', '--model='];
const PLAN = `${AGENT}plan`;

/** What asks first is a matter of its settings. No flag makes it ask more. */
export function modes(): Mode[] {
  return [{ id: 'plan', label: l10n.t('Plan first'), args: [PLAN] }];
}

export const leeway: LeewayCapability = {
  // Its Plan agent has no edit tools, and by default still runs any command unasked.
  ofModes: { plan: 'full' },
  of({ flags, fullAccess }, { picked, agent }) {
    if (flags.includes(PLAN) || (picked ?? agent) === 'plan') return 'plan';
    return fullAccess ? 'full' : 'ask';
  },
};

/**
 * A session comes back with the agent, model and variant of its last prompt. `--agent` outranks that. `--model` does
 * not, and only becomes the default for the next session. `picked` is an agent that was chosen after that prompt.
 */
export function withChoices({ flags, fullAccess }: Flags, choices: Choices): Flags {
  const { model, picked } = choices;
  const agent = picked ?? (flags.some((word) => word.startsWith(AGENT)) ? choices.agent : undefined);
  const kept = flags
    .filter((word) => agent === undefined || !word.startsWith(AGENT))
    .map((word) => (model !== undefined && word.startsWith(MODEL) ? MODEL + model : word));
  return { flags: agent === undefined ? kept : [...kept, AGENT + agent], fullAccess };
}
