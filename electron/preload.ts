import type { DesktopApi, Topic, WindowRequest } from '@lull/core/internal/contract';
import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CHANNELS } from './channels.ts';

const commandListeners = new Set<(request: WindowRequest) => void>();
// A menu or a notification can open the window, so its command may arrive before the console subscribes.
let pendingCommand: WindowRequest | undefined;

ipcRenderer.on(CHANNELS.command, (_event, request: WindowRequest) => {
  if (commandListeners.size === 0) pendingCommand = request;
  for (const listener of commandListeners) listener(request);
});

const desktopApi: DesktopApi = {
  call: (method, input, key) => ipcRenderer.invoke(CHANNELS.call, method, input, key),
  subscribe(listener) {
    const forward = (_event: unknown, topics: Topic[] | 'all'): void => listener(topics);
    ipcRenderer.on(CHANNELS.topics, forward);
    return () => void ipcRenderer.off(CHANNELS.topics, forward);
  },
  pickPath: (kind, typed) => ipcRenderer.invoke(CHANNELS.pickPath, kind, typed),
  setTheme: (theme) => ipcRenderer.invoke(CHANNELS.setTheme, theme),
  startsAtLogin: () => ipcRenderer.invoke(CHANNELS.startsAtLogin),
  setStartsAtLogin: (on) => ipcRenderer.invoke(CHANNELS.setStartsAtLogin, on),
  saveText: (suggestedName, text) => ipcRenderer.invoke(CHANNELS.saveText, suggestedName, text),
  pathOfDropped: (file) => webUtils.getPathForFile(file as File),
  onCommand(listener) {
    commandListeners.add(listener);
    if (pendingCommand) listener(pendingCommand);
    pendingCommand = undefined;
    return () => void commandListeners.delete(listener);
  },
  quit: () => ipcRenderer.invoke(CHANNELS.quit),
};

contextBridge.exposeInMainWorld('lull', desktopApi);
