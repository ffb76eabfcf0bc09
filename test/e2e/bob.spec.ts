import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { nodeWithSqlite, startBobDatabase } from '../support/bobDatabase';
import { packageExtension } from '../support/editor/packageExtension';
import { expect, test } from '../support/fixtures';
import { PROJECT_ROOT } from '../support/project';
import { Product } from './product';

const HOUR = 3_600_000;

test("Bob's tasks are read from its database while another process writes it @extended", async ({
  editor,
  machine,
}) => {
  const bob = await startBobDatabase(machine);
  const longAgo = Date.now() - 3 * HOUR;
  await bob.addTask('running', {
    title: 'Mend the cart',
    status: 'running',
    updated_at: longAgo,
    project_id: 'file:///srv/my%20shop',
  });
  await bob.addTask('recent', { updated_at: Date.now() - HOUR });
  await bob.addTask('old', { first_message: '<task>Write the manual</task>', updated_at: longAgo });
  await bob.addTask('subtask', { task_type: 'subtask', parent_id: 'old', updated_at: longAgo - 1 });
  await bob.addTask('archived', { time_archived: longAgo });
  // Bob reinserts rows, so their order says nothing.
  await bob.say('running', 'assistant', 'I will look.', { at: longAgo + 2 });
  await bob.say('running', 'user', 'Mend it <environment_details>injected</environment_details>', {
    at: longAgo + 1,
  });
  await editor.server.install([await packageExtension('bob', machine.root)]);
  const product = await Product.open(editor);
  const { dashboard, window } = product;
  await product.showTab('Sessions');
  const running = product.session('running');

  await test.step('running and recent tasks are live, and older ones history', async () => {
    await expect(dashboard.locator('.session .name')).toHaveText(['recent', 'Mend the cart']);
    await expect(running).toHaveAttribute('data-status', 'working');
    await expect(running).toContainText('my shop');
    await dashboard.getByRole('button', { name: 'History' }).click();
    await expect(dashboard.locator('.past .name')).toHaveText(['Write the manual', 'subtask']);
    await running.hover();
    await expect(dashboard.getByRole('tooltip').locator('li')).toHaveText([
      'Bob I will look.',
      'You Mend it',
    ]);
  });

  await test.step('an approval shows while it is pending', async () => {
    const call = { id: 'c1', name: 'execute_command', arguments: { command: 'npm test' } };
    await bob.say('running', 'assistant', '', { toolCalls: [call] });
    await bob.insert('task_pending_approvals', {
      task_id: 'running',
      payload_json: { signature: call },
      created_at: Date.now(),
    });
    await expect(running).toHaveAttribute('data-status', 'waiting');
    await expect(running).toContainText('npm test');
    // The row of an abandoned approval stays behind.
    await bob.say('running', 'user', 'Never mind', { at: Date.now() + 1 });
    await expect(running).toHaveAttribute('data-status', 'working');
  });

  await test.step("a click and the button reach Bob's own chat", async () => {
    await running.locator('.name').click();
    await expect(window.toast('Ran bobChatView.focus')).toBeVisible();
    await dashboard.getByRole('button', { name: 'New Bob Session' }).click();
    await expect(window.toast('Ran bob-code.task.pickWorkspace')).toBeVisible();
  });

  const node = await nodeWithSqlite();
  const cli = async (...args: string[]) =>
    JSON.parse(await machine.run(node, [path.join(PROJECT_ROOT, 'dist', 'cli.cjs'), ...args, '--json']));

  await test.step('the command line reads without a gap under steady writes and checkpoints', async () => {
    const reading = new AbortController();
    const writes = (async () => {
      for (let count = 0; !reading.signal.aborted; count++) {
        await bob.say('recent', 'user', `${count}`, { at: longAgo + count });
        if (count % 20 === 0) await bob.run('PRAGMA wal_checkpoint(TRUNCATE)');
      }
    })();
    const readings = [];
    for (let round = 0; round < 5; round++)
      readings.push((await cli('show', 'recent', '--last', '20')).messages);
    reading.abort();
    await writes;
    expect(readings.at(-1)).toHaveLength(20);
    for (const messages of readings) {
      expect(messages.map(({ text }) => Number(text) - Number(messages[0].text))).toEqual([
        ...messages.keys(),
      ]);
    }
  });

  await test.step('a closed database is read too, and nothing is left beside it', async () => {
    await window.close();
    await bob.close();
    const before = await readdir(path.dirname(bob.file));
    expect(await cli('search', 'NEVER MIND')).toMatchObject([
      { agent: 'bob', id: 'running', snippet: 'Never mind' },
    ]);
    expect(await cli('search', 'npm')).toMatchObject([{ id: 'running', foundIn: 'command' }]);
    expect(await readdir(path.dirname(bob.file))).toEqual(before);
  });
});
