import { startingActions } from '../../driving/starting';
import { talkingActions } from '../../driving/talking';

export const features = [startingActions, talkingActions];
