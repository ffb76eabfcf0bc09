import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { homeVariableFor, terminalAgentOf } from '../agents';
import type { History } from '../history/port';
import { notInstalledMessage } from '../launch/executables';
import { type AgentLaunch, isLaunch, planRestore, type Step } from '../launch/planRestore';
import { gatherRestoreFacts, type RestoreFactsParts } from '../launch/restoreFacts';
import { type RestoreItem, terminalOf } from './items';

/** What becomes of a row, as `restore --json` gives it. */
export const Verdict = z.object({
  agent: z.string().nullable(),
  id: z.string().nullable(),
  cwd: z.string().nullable(),
  action: z.enum(['resume', 'fresh', 'skip']),
  reason: z.string().optional(),
});
export type Verdict = z.infer<typeof Verdict>;

export interface Planned {
  readonly item: RestoreItem;
  readonly verdict: Verdict;
  /** Set unless it is skipped. */
  readonly launch?: AgentLaunch & { readonly terminalId: string; readonly executable: string };
}

export interface PlanParts extends RestoreFactsParts {
  readonly history: History;
}

/** The one restore plan, for rows of a snapshot. Where it would ask, the row is skipped with the reason. */
export async function planItems(given: readonly RestoreItem[], parts: PlanParts): Promise<Planned[]> {
  const items: RestoreItem[] = [];
  for (const item of given)
    items.push(
      item.refusal === undefined ? await withItsLastLaunch(await withItsHome(item, parts), parts) : item,
    );
  const requests = items
    .filter(({ refusal }) => refusal === undefined)
    .map((item) => ({
      item,
      terminal: terminalOf(item),
      chosen: item.vouched && !item.blank ? ({ kind: 'resume', id: item.sessionId } as const) : undefined,
    }));
  const { candidates, facts, executables } = await gatherRestoreFacts(requests, parts);
  const steps = planRestore(candidates, { ...facts, askEveryTime: [] });
  return items.map((item) => {
    const step = steps[requests.findIndex((request) => request.item === item)];
    const names = { agent: item.agent, id: item.sessionId, cwd: item.cwd };
    if (!step || !isLaunch(step) || !step.launch) {
      return {
        item,
        verdict: { ...names, action: 'skip', reason: step ? whySkipped(step, steps) : item.refusal },
      };
    }
    const launch = {
      ...step.launch,
      terminalId: step.terminal.id,
      executable: executables.get(item.agent) ?? terminalAgentOf(item.agent).executable,
    };
    const { cwd, startedWith } = { startedWith: undefined, ...step.terminal };
    const moved = { ...item, cwd, startedWith };
    return { item: moved, launch, verdict: { ...names, cwd, action: step.action, reason: item.note } };
  });
}

/** A row that was made from a transcript alone has no flags or variables of its own. */
async function withItsLastLaunch(item: RestoreItem, { pastLaunches }: PlanParts): Promise<RestoreItem> {
  const isBare = !item.startedWith && item.args.length === 0 && item.note === undefined;
  const past = isBare ? await pastLaunches.find(item.agent, item.sessionId) : undefined;
  // Its flags were never meant for any other folder.
  if (past?.folder?.value !== item.cwd) return item;
  const args = [
    ...past.flags,
    ...terminalAgentOf(item.agent).plainArguments({ kind: 'new' }, past.fullAccess),
  ];
  return { ...item, args, startedWith: past.startedWith };
}

/** terminal-workspace-snapshot records no config folder. */
async function withItsHome(item: RestoreItem, { history, userHome }: PlanParts): Promise<RestoreItem> {
  if (item.home !== undefined) return item;
  const homes = history.homes().filter(({ agent }) => agent === item.agent);
  for (const home of homes.length > 1 ? homes : []) {
    if (await history.find(item.sessionId, home).catch(() => undefined))
      return { ...item, home: homeVariableFor(item.agent, home.folder, userHome) };
  }
  return item;
}

function whySkipped(step: Step, all: readonly Step[]): string {
  if (step.action === 'skip')
    return step.cause === 'unreadable' ? step.reason : notInstalledMessage(terminalAgentOf(step.agent));
  if (step.action === 'ask') {
    return step.question === 'folder'
      ? l10n.t('Its folder is gone: {0}', step.terminal.cwd)
      : l10n.t('Its transcript is gone.');
  }
  const isRepeat = step.action === 'elsewhere' && all.some(({ terminal }) => terminal.id === step.holder);
  return isRepeat ? l10n.t('It is listed twice.') : l10n.t('It is running already.');
}

export function verdictInWords({ action, reason }: Verdict): string {
  if (action === 'skip') return reason ?? '';
  const what = action === 'resume' ? l10n.t('Resumes.') : l10n.t('Starts fresh, as it had no message.');
  return [what, reason].filter(Boolean).join(' ');
}
