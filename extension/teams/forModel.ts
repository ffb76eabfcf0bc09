import type { CheckRow, DispatchRow } from '../../shared/teams';

/** A dispatch, as a tool answers with it. */
export function forModel(row: DispatchRow): object {
  const { id, agent, state, delivered, detail } = row;
  return { dispatch_id: id, agent, state, delivered, detail, ...resultForModel(row) };
}

/** A failed check overrules the worker's word, so that `outcome` alone never misleads. */
export function resultForModel({ result, check }: Pick<DispatchRow, 'result' | 'check'>): object {
  const isOverruled = result?.outcome === 'succeeded' && check?.state === 'failed';
  return {
    ...result,
    ...(isOverruled && { outcome: 'failed', reported_outcome: result.outcome }),
    check: check && checkForModel(check),
  };
}

function checkForModel({ state, command, commit, detail, output, returns }: CheckRow): object {
  return { state, command, commit, detail, output, times_sent_back: returns || undefined };
}
