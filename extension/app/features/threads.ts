import { threadActions } from '../../threads/actions';
import { threadAgentActions } from '../../threads/agentActions';
import { threadProgressActions } from '../../threads/progressActions';
import { threadRenameActions } from '../../threads/renameActions';

export { ThreadTargets } from '../../threads/targets';

export const features = [threadActions, threadProgressActions, threadRenameActions, threadAgentActions];
