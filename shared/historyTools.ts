import * as z from 'zod';

/** The variable in which a launch gives its server a `HistoryGrant`. */
export const GRANT_VARIABLE = 'AI_WORKSPACE_HISTORY';

/** Whose history tools these are. A server outlives an update, so this stays as it is. */
export const HistoryGrant = z.object({
  /** The folder of the launch, which decides the project. */
  cwd: z.string(),
  agent: z.string(),
  homeFolder: z.string(),
  /** Whose setting decides. Absent for the command line. */
  editorId: z.string().optional(),
});
export type HistoryGrant = z.infer<typeof HistoryGrant>;
