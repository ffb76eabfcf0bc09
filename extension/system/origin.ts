import * as z from 'zod';

/** Where a record's pids and sockets mean something. `thisMachine.ts` gives ours, and judges those of records. */
export const Origin = z.object({
  /** Its host name. */
  machine: z.string().optional(),
  /** Lasts through reboots and changes of name. */
  machineId: z.string().optional(),
  /** Only Linux has these two. A container has its host's boot, and a pid namespace of its own. */
  bootId: z.string().optional(),
  pidSpace: z.string().optional(),
});
export type Origin = z.infer<typeof Origin>;
