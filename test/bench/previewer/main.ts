// What a hover does, as a program of its own: find the session, and read its last messages.
import { openMachine } from '../../../extension/cli/machine';
import { lastMessages } from '../../../extension/history/messages';

const { history } = await openMachine([]);
const session = await history.find(process.argv[2]);
console.log(JSON.stringify(await lastMessages(history, session!, 6)));
