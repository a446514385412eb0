import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

/**
 * Runs `hilum serve` on plain Node, since Electron's own process must load no native module. If Hilum is
 * already running, that command gives its address and ends, and `stop` leaves it running.
 */
export function startMainProcess(): { url: Promise<string>; stop: () => void } {
  const command = fileURLToPath(new URL('hilum.js', import.meta.url));
  const options = JSON.parse(process.env.HILUM_SERVE ?? '[]') as string[];
  const child = spawn(
    process.env.HILUM_NODE ?? 'node',
    [command, 'serve', '--json', '--attach', ...options],
    {
      windowsHide: true,
    },
  );
  let complaint = '';
  createInterface(child.stderr).on('line', (line) => (complaint = line));
  const url = new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).once('line', (line) => {
      resolve((JSON.parse(line) as { url: string }).url);
    });
    child.on('error', reject).on('close', () => {
      reject(new Error(complaint));
    });
  });
  return { url, stop: () => void child.kill() };
}
