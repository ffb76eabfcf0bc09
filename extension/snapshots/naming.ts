import type { AgentTerminal } from '../../shared/model';
import type { SnapshotSession } from './format';

/** A row's name is the user's if its terminal had it and its agent did not, or if it was edited in the file. */
export function namingOf({
  tabName,
  agentTitles,
  blank,
}: SnapshotSession): Pick<AgentTerminal, 'namedBy' | 'ignoredName'> {
  // With no transcript, nothing else keeps its name.
  if (blank && agentTitles) return { namedBy: 'user' };
  const isGiven = agentTitles && ![undefined, agentTitles.name, agentTitles.autoTitle].includes(tabName);
  return isGiven ? { namedBy: 'user', ignoredName: agentTitles.name } : { namedBy: 'default' };
}
