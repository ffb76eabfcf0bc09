// A program of its own, which our status line runs when Claude's settings or folders have changed.
import * as z from 'zod';
import { Launch, writeChain } from './chain';

const [launch = '', project = '', config = ''] = process.argv.slice(2);
void writeChain(Launch.parse(JSON.parse(launch)), z.string().parse(JSON.parse(project)), config);
