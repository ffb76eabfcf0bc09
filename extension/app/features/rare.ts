import { accountActions } from '../../attention/accounts/actions';
import { doctorActions } from '../../doctor/actions';
import { snapshotActions } from '../../snapshots/actions';
import { importActions } from '../../terminals/importing/actions';

export const features = [snapshotActions, importActions, doctorActions, accountActions];
