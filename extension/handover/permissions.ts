import type { AgentTerminal } from '../../shared/model';
import { findTerminalAgent, homeFolderOf, type Mode, type TerminalAgent } from '../agents';
import { type Leeway, LEEWAYS } from '../agents/leeway';
import { asItLastRan } from '../launch/lastRun';
import { FULL_ACCESS, modesOf } from '../launch/newAgent/setup';
import { isLaunch, planRestore } from '../launch/planRestore';
import type { LiveSessions } from '../sessions/liveSessions';
import type { PastLaunches } from '../sessions/pastLaunches';
import type { Source } from './source';

export interface PermissionParts {
  readonly liveSessions: LiveSessions;
  readonly pastLaunches: PastLaunches;
  readonly userHome: string;
}

/** The widest mode that allows no more than `leeway`, else the narrowest. It is never left to the agent's default. */
export function modeWithin(agent: TerminalAgent, leeway: Leeway): Mode | undefined {
  const ranked = modesOf(agent.id)
    .map((mode) => ({ mode, rank: rankOf(agent, mode) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank);
  const narrowest = ranked.find(({ mode }) => mode.id !== FULL_ACCESS) ?? ranked[0];
  return (ranked.findLast(({ rank }) => rank <= LEEWAYS.indexOf(leeway)) ?? narrowest)?.mode;
}

/** An agent may have no mode that is narrow enough. A plan asks before it acts, so asking is no more than that. */
export function goesBeyond(agent: TerminalAgent, mode: Mode, leeway: Leeway): boolean {
  return rankOf(agent, mode) > Math.max(LEEWAYS.indexOf(leeway), LEEWAYS.indexOf('ask'));
}

function rankOf({ leeway }: TerminalAgent, { id }: Mode): number {
  return LEEWAYS.findIndex((each) => each === (id === FULL_ACCESS ? 'full' : leeway?.ofModes[id]));
}

/** What the conversation would be allowed if it were resumed now. */
export async function leewayOf({ id, home, cwd, slot }: Source, parts: PermissionParts): Promise<Leeway> {
  const agent = findTerminalAgent(home.agent);
  if (!agent?.leeway) return 'ask';
  const past = await parts.pastLaunches.find(agent.id, id);
  const saved: AgentTerminal = slot?.terminal ?? {
    ...{
      kind: 'agent',
      id,
      name: id,
      cwd,
      agent: agent.id,
      home: home.folder,
      session: { id, recorded: true },
    },
    ...{ flags: past?.flags ?? [], fullAccess: past?.fullAccess ?? false, startedWith: past?.startedWith },
  };
  const conversation = await parts.liveSessions
    .homeIn(agent.id, homeFolderOf(saved, parts.userHome))
    .findConversation(id);
  const terminal = await asItLastRan(saved, conversation, past);
  const nothing = { here: [], elsewhere: [], live: [], missingAgents: [], askEveryTime: [] };
  const [step] = planRestore([{ terminal, folderExists: true, conversation }], nothing);
  const choices = (step && isLaunch(step) && step.launch?.choices) || {};
  const flags = [...(terminal.startedWith?.aliasFlags ?? []), ...terminal.flags].map((flag) =>
    typeof flag === 'string' ? flag : flag.flag,
  );
  return agent.leeway.of(agent.withChoices({ flags, fullAccess: terminal.fullAccess }, choices, {}), choices);
}
