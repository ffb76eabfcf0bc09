import { teamActions } from '../../teams/actions';
import { cleanupActions } from '../../teams/cleanupActions';
import { landingActions } from '../../teams/landing/actions';
import { roleActions } from '../../teams/roleActions';

export { WorktreeCleanup } from '../../teams/worktreeCleanup';

export const features = [roleActions, teamActions, landingActions, cleanupActions];
