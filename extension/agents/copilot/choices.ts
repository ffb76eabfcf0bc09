import * as l10n from '@vscode/l10n';
import type { Choices, Flags } from '../agent';
import { nameOfFlag, words } from '../arguments';
import { MODE_LIMIT } from '../choices';
import type { Mode } from '../descriptor';
import type { LeewayCapability } from '../leeway';
import { allowsAllTools } from './variables';

/**
 * No flag outranks `defaultPermissionMode` or COPILOT_ALLOW_ALL. This rule names no tool, and has our plugin set
 * the session to manual approval.
 */
export const MANUAL = '--deny-tool=default-permissions';
const INTERACTIVE = '--mode=interactive';
const PLAN = '--mode=plan';
const EDIT = '--allow-tool=write';
const MODE_FLAGS = words('--autopilot --mode --plan');
const ALLOWS_ALL = words('--allow-all-paths --allow-all-tools --allow-all-urls');
/** These may forbid what the mode allows, in rules that no other agent knows. */
const RESTRICTS = words('--agent --available-tools --deny-tool --deny-url --excluded-tools --sandbox');

export function modes(): Mode[] {
  return [
    { id: 'plan', label: l10n.t('Plan first'), args: [PLAN, MANUAL] },
    { id: 'interactive', label: l10n.t('Ask before each change'), args: [INTERACTIVE, MANUAL] },
    { id: 'edit', label: l10n.t('Edit without asking'), args: [INTERACTIVE, EDIT, MANUAL] },
  ];
}

/**
 * A resume brings back the model, effort, agent, mode and permissions by itself, unless a flag says otherwise.
 * An empty choice stands for none.
 */
export function withChoices(
  { flags, fullAccess }: Flags,
  choices: Choices,
  variables: Readonly<Record<string, string>>,
): Flags {
  const { [MODE_LIMIT]: limit, ...recorded } = choices;
  const { model, effort, context, agent, mode, allowAll } = recorded;
  const permissions = limit ?? recorded.permissions;
  const replaced = new Map([
    ['--model', model],
    ['--reasoning-effort', effort],
    ['--context', context],
  ]);
  const isLowered = permissions !== undefined && permissions !== 'allow-all';
  const kept = flags.flatMap((word) => {
    if (word === MANUAL) return [];
    const name = nameOfFlag(word);
    const value = replaced.get(name);
    if (value !== undefined) return value === '' ? [] : `${name}=${value}`;
    // The events have an agent's name, and the flag its file's.
    if (name === '--agent') return agent === undefined || word === `--agent=${agent}` ? word : [];
    if (name === '--assisted-approval') return permissions === 'manual' ? [] : word;
    return (mode !== undefined && MODE_FLAGS.includes(name)) || (isLowered && ALLOWS_ALL.includes(name))
      ? []
      : word;
  });
  // Before 1.0.76 a resume left plan mode.
  if (mode === 'plan') kept.push(PLAN);
  const isManual =
    permissions === undefined ? flags.includes(MANUAL) && !fullAccess : permissions === 'manual';
  // The setting counts only for a new session, and the variable for a resumed one too.
  if (isManual && (Object.keys(recorded).length === 0 || allowsAllTools(variables))) kept.push(MANUAL);
  return { flags: kept, fullAccess: fullAccess && !isLowered && allowAll !== 'off' };
}

export const leeway: LeewayCapability = {
  ofModes: { plan: 'plan', interactive: 'ask', edit: 'edit' },
  of({ flags, fullAccess }) {
    if (flags.includes(PLAN) || flags.includes('--plan')) return 'plan';
    if (flags.some((word) => word !== MANUAL && RESTRICTS.includes(nameOfFlag(word)))) return 'ask';
    if (fullAccess || ALLOWS_ALL.every((flag) => flags.includes(flag))) return 'full';
    return flags.includes(EDIT) || flags.includes('--allow-all-tools') ? 'edit' : 'ask';
  },
};
