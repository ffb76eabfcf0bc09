import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { homeVariableFor, terminalAgentOf } from '../agents';
import type { History } from '../history/port';
import { doubtInWords } from '../launch/accountQuestion';
import { notInstalledMessage } from '../launch/executables';
import { isLaunch, type LaunchStep, planRestore, type Step } from '../launch/planRestore';
import { gatherRestoreFacts, type RestoreFactsParts, type RestoreRequest } from '../launch/restoreFacts';
import { mayRunInWords } from '../launch/runningQuestion';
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
  readonly launch?: LaunchStep;
}

/** A row, with what a plan is asked for on its behalf unless it is refused. */
export interface ItemRequest {
  readonly item: RestoreItem;
  readonly request?: RestoreRequest;
}

export interface PlanParts extends RestoreFactsParts {
  readonly history: History;
}

/** What would become of the rows of a snapshot. It claims nothing. */
export async function planItems(items: readonly RestoreItem[], parts: PlanParts): Promise<Planned[]> {
  return previewOf(await requestsFor(items, parts), parts);
}

export async function previewOf(asked: readonly ItemRequest[], parts: PlanParts): Promise<Planned[]> {
  const { candidates, facts } = await gatherRestoreFacts(
    asked.flatMap(({ request }) => request ?? []),
    parts,
  );
  return plannedFrom(asked, planRestore(candidates, { ...facts, askEveryTime: [] }));
}

export async function requestsFor(given: readonly RestoreItem[], parts: PlanParts): Promise<ItemRequest[]> {
  const asked: ItemRequest[] = [];
  for (const each of given) {
    if (each.refusal !== undefined) {
      asked.push({ item: each });
      continue;
    }
    const item = await withItsLastLaunch(await withItsHome(each, parts), parts);
    const chosen =
      item.fullAccessTrusted && !item.blank ? ({ kind: 'resume', id: item.sessionId } as const) : undefined;
    asked.push({ item, request: { terminal: terminalOf(item), chosen } });
  }
  return asked;
}

/** `steps` answer the requests in their order. Where a plan would ask, the row is skipped with the reason. */
export function plannedFrom(asked: readonly ItemRequest[], steps: readonly Step[]): Planned[] {
  const left = [...steps];
  return asked.map(({ item, request }) => {
    const step = request && left.shift();
    const names = { agent: item.agent, id: item.sessionId, cwd: item.cwd };
    if (!step || !isLaunch(step))
      return {
        item,
        verdict: { ...names, action: 'skip', reason: step ? whySkipped(step, steps) : item.refusal },
      };
    const { cwd, startedWith } = { startedWith: undefined, ...step.terminal };
    return {
      item: { ...item, cwd, startedWith },
      launch: step,
      verdict: { ...names, cwd, action: step.action, reason: item.note },
    };
  });
}

/** A row has no flags or variables of its own if it was made from a transcript, or from a process that was ending. */
async function withItsLastLaunch(item: RestoreItem, { pastLaunches }: PlanParts): Promise<RestoreItem> {
  const isBare =
    !item.startedWith?.sawEnvironment &&
    !item.startedWith?.variables &&
    item.args.length === 0 &&
    item.note === undefined;
  const past = isBare ? await pastLaunches.find(item.agent, item.sessionId) : undefined;
  // Its flags were never meant for any other folder.
  if (past?.folder?.value !== item.cwd) return item;
  // An earlier launch says nothing of a later one.
  if (past.startedWith.at < (item.startedWith?.at ?? 0)) return item;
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

export function whySkipped(step: Step, all: readonly Step[]): string {
  if (step.action === 'skip')
    return step.cause === 'unreadable' ? step.reason : notInstalledMessage(terminalAgentOf(step.agent));
  if (step.action === 'ask') {
    if (typeof step.question === 'object') return doubtInWords(step.question);
    if (step.question === 'may-run') return mayRunInWords();
    return step.question === 'folder'
      ? l10n.t('Its folder is gone: {0}', step.terminal.cwd)
      : l10n.t('Its transcript is gone.');
  }
  const isRepeat =
    step.action === 'elsewhere' && all.some((each) => isLaunch(each) && each.terminal.id === step.holder);
  return isRepeat ? l10n.t('It is listed twice.') : l10n.t('It is running already.');
}

export function verdictInWords({ action, reason }: Pick<Verdict, 'action' | 'reason'>): string {
  if (action === 'skip') return reason ?? '';
  const what = action === 'resume' ? l10n.t('Resumes.') : l10n.t('Starts fresh, as it had no message.');
  return [what, reason].filter(Boolean).join(' ');
}
