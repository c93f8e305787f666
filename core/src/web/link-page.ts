import { CONSOLE_PATH_KEY, LINK_ROUTE } from '../contract/index.ts';

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Lull</title>
<link rel="stylesheet" href="/${LINK_ROUTE}.css">
<script src="/${LINK_ROUTE}.js"></script>
<main>
<h1>Open the console once in this browser</h1>
<p>A link in an alert does not hold the console’s token. In another tab, open the address that Lull printed when it
started, with the same host and port as this page. This page then goes on by itself, and so will later links.</p>
</main>
</html>
`;

const STYLE = `body { max-width: 30rem; margin: 20vh auto; padding: 0 1rem; font: 14px/1.5 system-ui, sans-serif }
h1 { font-size: 1rem }
`;

const SCRIPT = `function follow() {
  const path = localStorage.getItem(${JSON.stringify(CONSOLE_PATH_KEY)});
  if (path) location.replace(location.origin + path + location.hash);
}
addEventListener('storage', follow);
follow();
`;

/** What is served without the token, by path. None of it says anything of the data folder. */
export const LINK_FILES = new Map([
  [`/${LINK_ROUTE}`, { type: 'text/html; charset=utf-8', body: PAGE }],
  [`/${LINK_ROUTE}.css`, { type: 'text/css', body: STYLE }],
  [`/${LINK_ROUTE}.js`, { type: 'text/javascript', body: SCRIPT }],
]);
