import type { Bridge, Topic } from '@lull/core/internal/contract';
import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CHANNELS } from './channels.ts';

const noticeListeners = new Set<() => void>();
// A click on a notification can open the window, and is then heard before the console listens.
let noticesOwed = false;

ipcRenderer.on(CHANNELS.showNotices, () => {
  noticesOwed = noticeListeners.size === 0;
  for (const listener of noticeListeners) listener();
});

const bridge: Bridge = {
  call: (method, input) => ipcRenderer.invoke(CHANNELS.call, method, input),
  subscribe(listener) {
    const forward = (_event: unknown, topics: Topic[] | 'all'): void => listener(topics);
    ipcRenderer.on(CHANNELS.topics, forward);
    return () => void ipcRenderer.off(CHANNELS.topics, forward);
  },
  pickPath: (kind) => ipcRenderer.invoke(CHANNELS.pickPath, kind),
  saveText: (suggestedName, text) => ipcRenderer.invoke(CHANNELS.saveText, suggestedName, text),
  pathOfDropped: (file) => webUtils.getPathForFile(file as File),
  onShowNotices(listener) {
    noticeListeners.add(listener);
    if (noticesOwed) listener();
    noticesOwed = false;
    return () => void noticeListeners.delete(listener);
  },
  quit: () => ipcRenderer.invoke(CHANNELS.quit),
};

contextBridge.exposeInMainWorld('lull', bridge);
