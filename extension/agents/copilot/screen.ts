import type { ScreenCapability } from '../descriptor';
import { screenText } from '../screen';

const DIALOG = /Doyoutrustthefilesinthisfolder\?|1\.Resumeanyway/;

export const screen: ScreenCapability = {
  // Its events record every change of mode.
  modeShownIn: () => undefined,
  noticeShownIn: (output) => (DIALOG.test(screenText(output)) ? 'dialog' : undefined),
};
