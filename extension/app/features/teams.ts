import { teamActions } from '../../teams/actions';
import { changeActions } from '../../teams/changeActions';
import { cleanupActions } from '../../teams/cleanupActions';
import { roleActions } from '../../teams/roleActions';

export { WorktreeCleanup } from '../../teams/worktreeCleanup';

export const features = [roleActions, teamActions, changeActions, cleanupActions];
