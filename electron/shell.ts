// The desktop shell: starts the main process or attaches to it, and shows its page.
import { app, dialog, Menu } from 'electron';
import { startMainProcess } from './main-process.ts';
import { openWindow } from './window.ts';

async function launch(): Promise<void> {
  const main = startMainProcess();
  app.on('will-quit', main.stop);
  const [url] = await Promise.all([main.url, app.whenReady()]);
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
      { role: 'editMenu' },
      { label: 'View', submenu: [{ role: 'reload' }, { role: 'togglefullscreen' }] },
      { role: 'windowMenu' },
    ]),
  );
  await openWindow(url);
}

app.on('window-all-closed', () => {
  app.quit();
});

// Not awaited: Electron is not ready until this module has finished loading.
launch().catch((error: unknown) => {
  dialog.showErrorBox('Hilum could not start', error instanceof Error ? error.message : String(error));
  app.quit();
});
