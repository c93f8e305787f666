/** Windows shows notifications only for the id that the installer gave the app's shortcut. */
export const APP_ID = 'app.lull.desktop';
