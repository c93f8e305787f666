import type { Bridge, Topic } from '@lull/core/internal/contract';
import { contextBridge, ipcRenderer } from 'electron';
import { CHANNELS } from './channels.ts';

const bridge: Bridge = {
  call: (method, input) => ipcRenderer.invoke(CHANNELS.call, method, input),
  subscribe(listener) {
    const forward = (_event: unknown, topics: Topic[] | 'all'): void => listener(topics);
    ipcRenderer.on(CHANNELS.topics, forward);
    return () => void ipcRenderer.off(CHANNELS.topics, forward);
  },
  pickPath: (kind) => ipcRenderer.invoke(CHANNELS.pickPath, kind),
  saveText: (suggestedName, text) => ipcRenderer.invoke(CHANNELS.saveText, suggestedName, text),
  quit: () => ipcRenderer.invoke(CHANNELS.quit),
};

contextBridge.exposeInMainWorld('lull', bridge);
