import { join } from 'node:path';
import { ensurePrivate } from '../../../system/files';
import { formatJson } from '../../../system/json';
import { extrasNameOf } from '../../extras';
import { readingsFolderIn } from './files';

/**
 * Claude runs this in its own process. A measurement repeats the last limits whatever else has moved, so they
 * count as read only if the conversation's cost has grown or a window has a new figure. A session without a
 * reading of its own writes its context window apart, so that a resume does not erase what it read before.
 */
export function modSource(readingsFolder: string): string {
  return `const FOLDER = ${JSON.stringify(readingsFolder)};
let last = { limits: [] };

async function note($, { context, rateLimits, cost }) {
  const sessionId = await $.session.id();
  const now = { sessionId, window: context.window, spent: cost?.usd, limits: rateLimits.map((each) => JSON.stringify(each)) };
  const before = last;
  last = now;
  const isSame = sessionId === before.sessionId;
  const record = { version: 1, sessionId, contextWindow: now.window };
  if ((isSame && now.spent > before.spent) || now.limits.some((each) => !before.limits.includes(each)))
    await $.fs.write(FOLDER + '/' + sessionId + '.json', JSON.stringify({ ...record, at: Date.now(), rateLimits }));
  else if (!isSame || now.window !== before.window)
    await $.fs.write(FOLDER + '/' + sessionId + '.context.json', JSON.stringify(record));
}

// A failure costs a reading, and must not show in the conversation.
export function register(on) {
  on('session.start', async ($, event, next) => {
    try { await note($, await $.session.usage()); } catch {}
    return next(event);
  });
  on('session.measure', async ($, event, next) => {
    try { await note($, event); } catch {}
    return next(event);
  });
}
`;
}

/**
 * Returns the plugin's folder. It is not that of the launch's hooks: Claude puts a megabyte of type
 * declarations beside a mod, and messages must arrive even if a later Claude cannot load this one.
 */
export async function installMod(meterFolder: string): Promise<string> {
  const plugin = join(meterFolder, extrasNameOf('meter'));
  await ensurePrivate(join(plugin, 'hooks', 'meter.js'), modSource(readingsFolderIn(meterFolder)));
  await ensurePrivate(join(plugin, 'hooks', 'hooks.json'), formatJson({ modules: ['./meter.js'] }));
  await ensurePrivate(
    join(plugin, '.claude-plugin', 'plugin.json'),
    formatJson({ name: 'ai-workspace-meter' }),
  );
  return plugin;
}
