import type { ScreenCapability } from '../descriptor';
import { screenText } from '../screen';

const DIALOG = /Trustprojectfolder\?|Forkthissessionintocurrentdirectory\?/;

export const screen: ScreenCapability = {
  modeShownIn: () => undefined,
  noticeShownIn: (output) => (output.includes('?') && DIALOG.test(screenText(output)) ? 'dialog' : undefined),
};
