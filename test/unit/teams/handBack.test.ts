import { expect, test } from 'vitest';
import { handBack } from '../../../extension/teams/landing/handBack';
import { FakeUi } from '../../support/fakes/ui';

test('a message that is held back before its posting has returned is warned of', async () => {
  const ui = new FakeUi();
  const file = { messages: [] };
  const messageFiles = { read: async () => file, get: () => file, onDidChange: () => ({ dispose() {} }) };
  const post = async () => (file.messages[0] = { id: 'note', state: 'queued', reason: 'Restart it.' });
  const agentStates = { ofTerminal: () => ({ takesMessages: true }) };
  const author = { title: 'api', saved: { workspace: { id: 'shop' }, terminal: { id: 'api' } } };
  await handBack(author, 'It conflicts.', { ui, messageFiles, agentStates, messageQueue: { post } });
  expect(ui.toasts).toMatchObject([{ message: '"api" was not told. Restart it.' }]);
});
