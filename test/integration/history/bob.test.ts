import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { nodeWithSqlite, startBobDatabase } from '../../support/bobDatabase';
import { Machine } from '../../support/machine/machine';
import { PROJECT_ROOT } from '../../support/project';

test("a task's tokens include those of its subagents", async () => {
  const machine = await Machine.create();
  onTestFinished(() => machine.dispose());
  const bob = await startBobDatabase(machine);
  const reply = (input: number) => ({
    role: 'assistant',
    content: 'done',
    _meta: { spend: { input, output: 1 } },
  });
  await bob.addTask('parent', {});
  await bob.addTask('child', { task_type: 'subagent', parent_id: 'parent' });
  await bob.insert('messages', { id: 'm1', task_id: 'parent', role: 'assistant', data: reply(100) });
  const data = { messages: [reply(20)], _meta: { subagentId: 'child' } };
  await bob.insert('messages', { id: 'm2', task_id: 'parent', role: 'tool', data });
  const show = ['--no-warnings', join(PROJECT_ROOT, 'dist', 'cli.cjs'), 'show', 'parent', '--json'];
  expect(JSON.parse(await machine.run(await nodeWithSqlite(), show)).tokens).toEqual({
    input: 120,
    output: 2,
  });
});
