import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import { PACKAGE } from '../locations.ts';
import { note } from './output.ts';
import { serve, type ServeOptions } from './serve.ts';

const DOWNLOAD_MILLISECONDS = 180_000;

/** Electron's package fetches its runtime when it is first loaded, noisily: hence a process of its own. */
export async function findElectron(): Promise<string | undefined> {
  try {
    const options = { cwd: PACKAGE, timeout: DOWNLOAD_MILLISECONDS };
    const { stdout } = await promisify(execFile)(process.execPath, ['-p', 'require("electron")'], options);
    return stdout.trim().split('\n').slice(-1).find(existsSync);
  } catch {
    return undefined;
  }
}

export const hasDisplay = (): boolean =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

export async function open(options: ServeOptions): Promise<void> {
  const electron = hasDisplay() ? await findElectron() : undefined;
  if (electron === undefined) {
    note(
      `No desktop window, because ${hasDisplay() ? "Electron's runtime could not be downloaded" : 'there is no display'}.`,
    );
    await serve({ ...options, attach: true });
    return;
  }
  const { port, model, device, data, codingModel, tables, accuracy } = options;
  const passed = { port, model, device, data, 'coding-model': codingModel, tables, accuracy };
  const serveArguments = Object.entries(passed).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}`, String(value)],
  );
  // Chromium will not start as root with its sandbox on.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const shell = spawn(electron, [...flags, PACKAGE], {
    stdio: 'inherit',
    env: { ...process.env, HILUM_NODE: process.execPath, HILUM_SERVE: JSON.stringify(serveArguments) },
  });
  const [code] = (await once(shell, 'exit')) as [number | null];
  if (code === 0) return;
  note('No desktop window, because Electron could not run here.');
  await serve({ ...options, attach: true });
}
