import type { ScreenCapability } from '../descriptor';
import { screenText } from '../screen';

const DIALOG = /Doyoutrustthefilesinthisfolder\?|1\.Resumeanyway/;
const LOWERED = /Allpermissionshavebeendisabled|autopilotpermissionstatehavebeenreset/;

export const screen: ScreenCapability = {
  // No event tells that `/allow-all off` has taken back what `--allow-all-tools` gave.
  modeShownIn: (output) => (LOWERED.test(screenText(output)) ? 'manual' : undefined),
  noticeShownIn: (output) => (DIALOG.test(screenText(output)) ? 'dialog' : undefined),
};
