import { commentActions } from '../../changes/comments/actions';
import { reviewActions } from '../../changes/comments/reviewActions';

export { replierOf } from '../../attention/replyActions';

export const features = [commentActions, reviewActions];
