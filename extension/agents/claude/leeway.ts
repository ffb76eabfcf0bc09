import type { Leeway, LeewayCapability } from '../leeway';

const MODE = '--permission-mode=';
const ofModes: Readonly<Record<string, Leeway>> = {
  plan: 'plan',
  manual: 'ask',
  acceptEdits: 'edit',
  auto: 'judged',
};
/** These may forbid what the mode allows, in rules that no other agent knows. */
const RESTRICTS = /^--(disallowedTools|tools|settings|agent|restricted)(=|$)/;

export const leeway: LeewayCapability = {
  ofModes,
  of({ flags, fullAccess }) {
    const mode = flags.findLast((word) => word.startsWith(MODE))?.slice(MODE.length) ?? '';
    const given = fullAccess ? 'full' : (Object.entries(ofModes).find(([id]) => id === mode)?.[1] ?? 'ask');
    return given !== 'plan' && flags.some((word) => RESTRICTS.test(word)) ? 'ask' : given;
  },
};
