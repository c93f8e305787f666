import { z } from 'zod';
import { nothing, type MethodTable } from '../protocol/method.ts';

/** What only the desktop app can learn from the system, as it last reported it. */
const appReport = z.strictObject({
  /** Why the latest notification was not shown, as sentences. Null if it was. */
  notificationRefusal: z.string().max(1000).nullable(),
  startsAtLogin: z.boolean().nullable(),
  /** Why the system does not start the app at login although it was asked to, as sentences. */
  loginRefusal: z.string().max(1000).nullable(),
});

export const appReportMethods = {
  'app.report': { input: appReport.partial(), output: appReport, reads: [] },
  'app.lastReport': { input: nothing, output: appReport, reads: ['settings'] },
} satisfies MethodTable;
