import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { desktop } from '../../data/connection.ts';
import { Screen, Section } from '../../ui/layout.tsx';
import { Segments } from '../../ui/segments.tsx';
import { Loaded } from '../../ui/states.tsx';
import { WeekControls } from '../week/week-controls.tsx';
import { Backups } from './backups.tsx';
import { Config } from './config.tsx';
import { NoticeSetting } from './notice-setting.tsx';
import { Retention } from './retention.tsx';
import { Setting } from './setting.tsx';
import { StartAtLogin } from './start-at-login.tsx';
import { chooseTheme, useTheme } from './theme.ts';

const THEMES = [
  ['system', 'System'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

export function SettingsScreen(): ReactNode {
  const theme = useTheme();
  const settings = useRead('settings.get', {});
  return (
    <Screen title="Settings">
      <div className="overflow-y-auto">
        <div className="[&>section>*]:max-w-190">
          <Section title={desktop ? 'This app' : 'This browser'}>
            <Setting name="Theme" about="System follows your desktop.">
              <Segments label="Theme" value={theme} onChange={chooseTheme} options={THEMES} />
            </Setting>
            {desktop && <StartAtLogin api={desktop} />}
          </Section>
          <Loaded query={settings}>
            {(stored) => (
              <>
                <Section title="Notices and history">
                  <NoticeSetting />
                  <Retention stored={stored} />
                  <Setting
                    name="This machine's week"
                    about="When it is off, asleep, in use and idle. The record stays on this machine."
                  >
                    <WeekControls />
                  </Setting>
                </Section>
                <Section title="Backups">
                  <Backups />
                </Section>
                <Section title="Config file">
                  <Config />
                </Section>
              </>
            )}
          </Loaded>
        </div>
      </div>
    </Screen>
  );
}
