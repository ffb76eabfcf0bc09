import * as z from 'zod';
import { commandNames } from './commands';
import { Id } from './model';
import type { DashboardState } from './view';

/** From the page to the host. It names things by id only, so a page can never supply a path or a command line. */
export const Intent = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('ready') }),
  z.strictObject({
    type: z.literal('command'),
    command: z.enum(commandNames),
    target: z.strictObject({
      workspace: Id.optional(),
      terminal: Id.optional(),
      terminals: z.array(Id).optional(),
      to: Id.optional(),
      before: Id.optional(),
    }),
  }),
]);
export type Intent = z.infer<typeof Intent>;
export type Target = Extract<Intent, { type: 'command' }>['target'];

/** From the host to the page: the slices that changed, each one whole. */
export interface StateMessage {
  readonly type: 'state';
  readonly slices: Partial<DashboardState>;
}
