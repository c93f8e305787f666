import { resolveFile } from '../../readers/paths.ts';
import { readTextFile } from '../../readers/text-file.ts';
import type { Feature } from '../feature.ts';
import { applyConfig } from './apply.ts';
import { editConfig } from './edit.ts';
import { exportConfig } from './export.ts';

export const configFeature = {
  api: {
    'config.apply': (runtime, request) =>
      applyConfig(runtime, { ...request, file: resolveFile(request.file) }),

    'config.read': async (_runtime, { file }) => ({
      text: await readTextFile('The config', resolveFile(file)),
    }),

    'config.edit': editConfig,

    'config.export': ({ context }, request) => exportConfig(context, request),
  },
} satisfies Feature;
