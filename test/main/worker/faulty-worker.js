// Stands in for a worker whose driver or codec fails. A job's path, or the pack's, says how.
import { appendFileSync, readFileSync } from 'node:fs';

let device;

process.on('message', ({ kind, input }) => {
  if (kind === 'load') {
    device = input.device === 'cpu' ? 'cpu' : 'gpu';
    if (input.pack === 'damaged') process.send({ error: 'the pack is damaged' });
    else if (input.pack === 'bad driver' && device === 'gpu') process.exit(70);
    else process.send({ output: { device, reason: 'chosen' } });
    return;
  }
  const path = input;
  if (path.endsWith('flaky')) appendFileSync(path, 'x');
  const crashes = path === 'crash' || (path === 'gpu crash' && device === 'gpu');
  if (crashes || (path.endsWith('flaky') && readFileSync(path).length === 1))
    process.kill(process.pid, 'SIGKILL');
  if (path !== 'hang') process.send({ output: { status: 'screened', path, device, pid: process.pid } });
});
