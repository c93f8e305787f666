import { announce, reportFailure } from '../launcher/messages.js';
import { prepareBuild, prepareElectron, prepareTools } from './prepare.js';
import { hasDisplay } from './user-environment.js';

try {
  const node = await prepareTools();
  await prepareBuild(node);
  if (hasDisplay(process.platform, process.env)) {
    await prepareElectron(node, 'app');
    announce('Lull is set up. To open it: npm start');
  } else {
    announce('Lull is set up, without Electron as there is no display. To run it headless: npm start');
  }
} catch (error) {
  reportFailure(error);
}
