import { attentionActions } from '../../attention/actions';
import { goToActions } from '../../attention/goToActions';
import { limitActions } from '../../attention/limitActions';
import { replyActions } from '../../attention/replyActions';
import { sleepActions } from '../../attention/sleepActions';
import { activationActions } from '../../launch/actions';
import { heldActions } from '../../launch/heldActions';
import { newAgentActions } from '../../launch/newAgent/actions';
import { newTerminalActions } from '../../launch/newTerminalActions';
import { sessionActions } from '../../launch/sessionActions';
import { liveSessionActions } from '../../sessions/actions';
import { historyActions } from '../../sessions/historyActions';
import { transcriptActions } from '../../sessions/transcriptActions';
import { recoveryActions } from '../../snapshots/recovery/actions';
import { terminalActions } from '../../terminals/actions';
import { membershipActions } from '../../terminals/membershipActions';
import { workspaceActions } from '../../workspaces/actions';
import { appActions } from '../actions';
import { clearActions } from '../clearActions';

export const features = [
  appActions,
  workspaceActions,
  terminalActions,
  membershipActions,
  liveSessionActions,
  clearActions,
  historyActions,
  transcriptActions,
  activationActions,
  heldActions,
  newAgentActions,
  newTerminalActions,
  sessionActions,
  attentionActions,
  goToActions,
  replyActions,
  limitActions,
  sleepActions,
  recoveryActions,
];
