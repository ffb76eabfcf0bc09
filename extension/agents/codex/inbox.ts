import * as z from 'zod';
import type { Address, Inbox, Installation } from '../extras';
import { withAppServer } from './appServer';

const Started = z.object({ thread: z.object({ id: z.string() }) });
const Queue = z.object({ data: z.array(z.object({ id: z.string(), clientUserMessageId: z.string() })) });
const Deleted = z.object({ deleted: z.boolean() });

/**
 * Naming a thread writes its rollout, without which it can be neither resumed nor sent a message.
 * So does reading its turns, which leaves Codex to generate a title.
 */
export function createThread(installation: Installation, cwd: string, name?: string): Promise<string> {
  return withAppServer(installation, async (call) => {
    const { thread } = await call('thread/start', { cwd }, Started);
    if (name === undefined)
      await call('thread/read', { threadId: thread.id, includeTurns: true }, z.unknown());
    else await call('thread/name/set', { threadId: thread.id, name }, z.unknown());
    return thread.id;
  });
}

/** Through the app server, since `codex queue` can only add, and puts the text on a command line. */
export function openInbox(address: Address): Inbox {
  const threadId = address.sessionId;
  return {
    put: (id, text) =>
      withAppServer(address, async (call) => {
        const input = [{ type: 'text', text }];
        await call('thread/queue/add', { threadId, input, clientUserMessageId: id }, z.unknown());
      }),
    withdraw: (id) =>
      withAppServer(address, async (call) => {
        const { data } = await call('thread/queue/list', { threadId }, Queue);
        const queued = data.find(({ clientUserMessageId }) => clientUserMessageId === id);
        if (!queued) return false;
        return (await call('thread/queue/delete', { threadId, queuedSubmissionId: queued.id }, Deleted))
          .deleted;
      }),
  };
}
