import { handoverActions } from '../../handover/actions';

export const features = [handoverActions];
