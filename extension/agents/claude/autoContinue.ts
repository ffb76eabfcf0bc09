import * as z from 'zod';
import { tryParseJson } from '../../system/json';
import { Timestamp } from '../timestamp';

// At a usage limit, Claude Code 2.1.240 and 2.1.358 set a timer, and prompt themselves 40 to 90 seconds after the
// reset. Esc ends the timer, and so do a typed prompt that gets a reply and the end of the process. A message
// through a hook does not. For a far reset they ask first, in a menu.

const Notice = z.union([
  z.object({ subtype: z.literal('informational'), content: z.string(), timestamp: Timestamp }),
  // What was chosen in the menu.
  z
    .object({
      message: z.object({ content: z.string().startsWith('<local-command-stdout>') }),
      timestamp: Timestamp,
    })
    .transform(({ message, timestamp }) => ({ ...message, timestamp })),
]);

const IS_SET = /^Usage limit reached.*continu\w+ automatically|Claude Code will continue automatically/;
const HAS_ENDED = /^Usage limit reset|^Automatic continue/;

/** When the timer was set, after this line. Undefined while none runs. */
export function timerAfter(line: string, before: number | undefined): number | undefined {
  const notice = line.includes('utomatic') ? tryParseJson(Notice, line) : undefined;
  if (!notice) return before;
  if (IS_SET.test(notice.content)) return notice.timestamp;
  return HAS_ENDED.test(notice.content) ? undefined : before;
}
