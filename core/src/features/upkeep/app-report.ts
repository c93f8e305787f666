import type { Catalog } from '../../catalog/catalog.ts';
import { readSetting, writeSetting } from '../../catalog/settings.ts';
import type { Input, Output } from '../../contract/index.ts';

type AppReport = Output<'app.lastReport'>;

const SETTING = 'app-report';
const NO_REPORT: AppReport = { notificationRefusal: null, startsAtLogin: null, loginRefusal: null };

/** It is kept in the catalog, so that the doctor knows it in a service and with no engine too. */
export function readAppReport(catalog: Catalog): AppReport {
  return { ...NO_REPORT, ...(readSetting(catalog, SETTING) as Partial<AppReport> | undefined) };
}

export function storeAppReport(catalog: Catalog, news: Input<'app.report'>): AppReport {
  const before = readAppReport(catalog);
  const report = {
    ...before,
    ...Object.fromEntries(Object.entries(news).filter(([, value]) => value !== undefined)),
  };
  if (JSON.stringify(report) === JSON.stringify(before)) return before;
  catalog.transact(() => {
    writeSetting(catalog, SETTING, report);
    catalog.mark('settings');
  });
  return report;
}
