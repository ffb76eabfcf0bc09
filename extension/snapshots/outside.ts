import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { terminalAgentOf } from '../agents';
import { agentCommandOf, type CommandParts } from '../launch/agentCommand';
import { sessionIdOf } from '../launch/planRestore';
import { messageOf } from '../system/errors';
import type { Processes } from '../system/processes';
import { PRESENCE_VERSION, type PresenceFiles, type PresentTerminal } from '../windows/presence';
import type { PrivateValues } from '../workspaces/privateValues';
import { type RestoreItem, terminalOf } from './items';
import { planItems, type Planned, type PlanParts, type Verdict } from './plan';
import type { ProgramTab, Project, TerminalProgram } from './targets/target';

export interface OutsideParts extends PlanParts, CommandParts {
  readonly presenceFiles: PresenceFiles;
  readonly processes: Processes;
  readonly privateValues: PrivateValues;
}

interface Grouped extends Project {
  readonly planned: readonly Planned[];
}

const SHOW_UP_MS = 15_000;

/** With `masked`, a value that may hold a key and would stand on the command line is left out. */
export async function projectsOf(
  plan: readonly Planned[],
  parts: OutsideParts,
  masked = false,
): Promise<Grouped[]> {
  const projects = new Map<
    string,
    { name: string; colour: string; tabs: ProgramTab[]; planned: Planned[] }
  >();
  for (const planned of plan) {
    const { item, launch } = planned;
    if (!launch) continue;
    const { name, colour, cwd } = item;
    const agent = terminalAgentOf(item.agent);
    const parsed = agent.parseArguments(item.args).flags;
    const flags = await parts.privateValues.reveal(await parts.privateValues.conceal(parsed));
    const given = { executable: launch.executable, flags };
    const { executable, env, unset, check, ...chosen } = await agentCommandOf(
      terminalOf(item),
      launch,
      given,
      parts,
    );
    const hidden = new Map(
      parsed.flatMap((flag) =>
        masked && typeof flag !== 'string' && flag.pass === 'text'
          ? [[`${flag.flag}=${flag.value}`, `${flag.flag}=…`]]
          : [],
      ),
    );
    // A stored conversation keeps its own name, which may be newer than the snapshot.
    const givenName = launch.start.kind === 'new' && item.namedBy === 'user' ? name : undefined;
    const args = agent
      .launchArguments({ ...launch, ...chosen, name: givenName, once: [] })
      .map((word) => hidden.get(word) ?? word);
    const command = { executable, args, env, unset, check };
    const project = projects.get(item.project) ?? { name: item.project, colour, tabs: [], planned: [] };
    projects.set(item.project, project);
    project.tabs.push({
      name,
      colour,
      cwd,
      command,
      unset: [...agent.inheritedVariables, agent.homeVariable],
    });
    project.planned.push(planned);
  }
  return [...projects.values()];
}

/** Restores into a terminal program. It claims the sessions as a window does, so that nothing else starts them too. */
export async function restoreOutside(
  items: readonly RestoreItem[],
  target: TerminalProgram,
  parts: OutsideParts,
): Promise<{ verdicts: Verdict[]; projects: Project[]; failed: boolean }> {
  const { presenceFiles, processes, liveSessions } = parts;
  const self = await processes.find(process.pid);
  if (!self) throw new Error('The system does not list our own process.');
  const presence = {
    version: PRESENCE_VERSION,
    id: randomUUID(),
    host: { pid: self.pid, start: self.start },
    scope: 'command line',
    otherShells: [],
  };
  const claims = new Map<Planned, PresentTerminal>();
  const publish = (closedAt?: number): Promise<void> =>
    claims.size === 0
      ? presenceFiles.remove(presence.id)
      : presenceFiles.write({
          ...presence,
          closedAt,
          updatedAt: Date.now(),
          terminals: [...claims.values()],
        });

  const plan = await presenceFiles.whileClaiming(async (assertHeld) => {
    const planned = await planItems(items, parts);
    for (const each of planned) {
      if (each.launch)
        claims.set(each, {
          id: each.launch.terminalId,
          name: each.item.name,
          running: true,
          sessionId: sessionIdOf(each.launch.start),
        });
    }
    assertHeld();
    await publish();
    return planned;
  });

  const failures = new Map<Planned, string>();
  const projects = await projectsOf(plan, parts);
  for (const project of projects) {
    const opened = await target.open(project);
    for (const [index, each] of project.planned.entries()) {
      const [{ shellPid, error } = {}, claim] = [opened[index], claims.get(each)];
      const shell = shellPid === undefined ? undefined : await processes.find(shellPid);
      if (error !== undefined) failures.set(each, messageOf(error));
      if (error !== undefined) claims.delete(each);
      else if (claim && shell)
        claims.set(each, { ...claim, shell: { pid: shell.pid, start: shell.start }, typedAt: Date.now() });
    }
    // With its shell on record, a claim outlives a Ctrl-C during the wait below.
    await publish();
  }

  const deadline = Date.now() + SHOW_UP_MS;
  while (claims.size > 0 && Date.now() < deadline) {
    await delay(200);
    await liveSessions.refresh();
    for (const [each, { sessionId }] of claims)
      if (liveSessions.running.some(({ id }) => id === sessionId)) claims.delete(each);
  }
  // One at a trust dialog stays claimed for as long as its shell is busy.
  await publish(Date.now());

  const verdicts = plan.map((each): Verdict => {
    const failure = failures.get(each);
    if (failure !== undefined) return { ...each.verdict, action: 'skip', reason: failure };
    return claims.has(each)
      ? { ...each.verdict, reason: 'It has not shown up yet. Check its terminal.' }
      : each.verdict;
  });
  return { verdicts, projects, failed: failures.size > 0 };
}
