import { commitActions } from '../../changes/actions/commit';
import { showActions } from '../../changes/actions/show';
import { undoActions } from '../../changes/actions/undo';

export const features = [showActions, commitActions, undoActions];
