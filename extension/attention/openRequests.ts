import { isDeepStrictEqual } from 'node:util';
import type { ToolUse } from './calls';
import type { Request } from './relay';

/** How long after its hook began a prompt can take to show in the status, on a busy machine and at best. */
const STATUS_LAG_MS = { atWorst: 3000, usually: 400 };

/**
 * Which of a waiting session's requests are still asked. "Yes" in the terminal leaves a hook running, and a
 * request names no call, so each is paired with the call that had the same input and was open at the time.
 */
export function openRequests<Each extends Pick<Request, 'tool' | 'input' | 'createdAt'>>(
  oldestFirst: readonly Each[],
  calls: readonly ToolUse[],
  waitingSince: number,
): Each[] {
  const paired = new Set<ToolUse>();
  return oldestFirst.filter(({ tool, input, createdAt }) => {
    const wasOpen = ({ at, answeredAt = Infinity }: ToolUse): boolean =>
      at <= createdAt && createdAt <= answeredAt;
    const call = calls.find(
      (each) =>
        !paired.has(each) && each.tool === tool && wasOpen(each) && isDeepStrictEqual(each.input, input),
    );
    // Another hook may have rewritten the input, and then only the time can tell.
    if (!call) return waitingSince - createdAt <= STATUS_LAG_MS.usually;
    paired.add(call);
    return (
      call.answeredAt === undefined && !call.started && waitingSince - createdAt <= STATUS_LAG_MS.atWorst
    );
  });
}
