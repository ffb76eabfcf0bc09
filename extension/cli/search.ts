import type { AgentId } from '../../shared/model';
import { openSearch } from '../history/search';
import { printable } from '../system/printable';
import type { Machine } from './machine';
import { print, printJsonArray, warn } from './output';

interface Found {
  readonly agent: AgentId;
  readonly id: string;
  readonly snippet: string;
}

export async function searchSessions(
  machine: Machine,
  text: string,
  { json }: { json?: boolean },
): Promise<void> {
  if (json) {
    await printJsonArray(find(machine, text));
    return print('\n');
  }
  let count = 0;
  for await (const { agent, id, snippet } of find(machine, text)) {
    await print(`${printable(`${agent.padEnd(6)}  ${id}  ${snippet}`)}\n`);
    count++;
  }
  if (count === 0) await print('No conversation holds that text.\n');
}

async function* find(machine: Machine, text: string): AsyncGenerator<Found> {
  for await (const { session, snippet } of openSearch(machine).find(text, { onProblem: warn })) {
    const { before, match, after } = snippet;
    yield { agent: session.home.agent, id: session.transcript.id, snippet: before + match + after };
  }
}
