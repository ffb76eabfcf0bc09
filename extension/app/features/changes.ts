import { editActions } from '../../changes/actions';

export const features = [editActions];
