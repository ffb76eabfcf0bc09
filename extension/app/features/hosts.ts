import { hostActions } from '../../hosts/actions';

export { hostAgentActions } from '../../hosts/agentActions';

export const features = [hostActions];
