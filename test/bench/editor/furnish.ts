import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { dataFolderOf } from '../../e2e/product';
import type { Editor } from '../../support/editor/editor';
import { claude, claudeTurns, jsonLines, writeOld } from '../../support/transcripts';
import { NEEDLE } from '../history';
import { times } from '../history/dice';

/** The usual size is 2,000 short sessions, and 10 workspaces with 8 agents and 1,000 audit lines each. */
export function furnish(editor: Editor, home: string, scale: number): void {
  times(2000 * scale, (index) => {
    const project = `project-${index % (60 * scale)}`;
    const first = claude.user(`Task ${index} ${index % 100 ? '' : NEEDLE}`, { cwd: `/home/ada/${project}` });
    const file = path.join(home, '.claude', 'projects', project, `${randomUUID()}.jsonl`);
    writeOld(file, jsonLines([first, ...claudeTurns(5)]), index);
  });
  const agent = { kind: 'agent', agent: 'claude', flags: [], fullAccess: false, cwd: home, roleId: 'worker' };
  const entry = { at: new Date().toISOString(), event: 'dispatch', from: 'lead', to: 'api', text: 'A task' };
  times(10 * scale, (index) => {
    const id = `workspace-${index}`;
    const terminals = times(8, (place) => ({ ...agent, id: randomUUID(), name: `agent ${place}` }));
    const roles = [{ id: 'worker', name: 'worker', kind: 'worker' }];
    const workspace = { version: 1, id, name: id, lastActiveAt: index, terminals, roles };
    writeOld(path.join(dataFolderOf(editor), 'workspaces', `${id}.json`), JSON.stringify(workspace));
    writeOld(path.join(dataFolderOf(editor), 'orch', id, 'audit.log'), jsonLines(times(1000, () => entry)));
  });
}
