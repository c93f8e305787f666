# `npm run package` builds from this. Only Linux has been tested.
appId: app.lull.desktop
productName: Lull
directories:
  output: release
  buildResources: resources

# better-sqlite3 ships binaries that load in Electron as they are.
npmRebuild: false
# The keeper and the CLI can keep running through an upgrade, and would read the new archive at the old one's offsets.
asar: false
electronLanguages: [en-US, en]
publish: null

files:
  - out
  - resources/icons
  - scripts/lull.js
  - scripts/launcher/{checkout,installation,programs}.js
  - core/package.json
  - core/dist/**/*.js
  - '!**/node_modules/better-sqlite3/{deps,src,binding.gyp}'
  - '!**/node_modules/node-addon-api/**'
  # An optional native speed-up of BullMQ's, which would have to be built for each system.
  - '!**/node_modules/{msgpackr-extract,@msgpackr-extract}/**'
  - '!**/node_modules/zod/src'
  - '!**/*.{map,d.cts,d.mts}'
afterPack: scripts/package/after-pack.js

electronFuses:
  # The CLI and the keeper are this program, run as Node.
  runAsNode: true
  # This fuse also controls NODE_EXTRA_CA_CERTS, which a request to a server with a private certificate authority needs.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  # Lull stores no cookies, and encryption would prompt for the keyring at each login.
  enableCookieEncryption: false
  resetAdHocDarwinSignature: true

linux:
  # scripts/package/linux.js makes the deb and the archive from this folder, without downloading any tools.
  target: dir
  executableName: lull-desktop
  extraFiles:
    - { from: resources/bin/lull, to: bin/lull }
    - { from: LICENSE, to: LICENSE }

mac:
  target: [dmg, zip]
  category: public.app-category.utilities
  icon: resources/icons/1024x1024.png
  # macOS shows these when it asks for a permission. A job's commands use Lull's permissions.
  extendInfo:
    NSDocumentsFolderUsageDescription: A job that you added uses files in this folder.
    NSDesktopFolderUsageDescription: A job that you added uses files in this folder.
    NSDownloadsFolderUsageDescription: A job that you added uses files in this folder.
    NSRemovableVolumesUsageDescription: A job that you added uses files on this drive.
    NSNetworkVolumesUsageDescription: A job that you added uses files on this share.
    NSFileProviderDomainUsageDescription: A job that you added uses files in this cloud folder.
    NSLocalNetworkUsageDescription: A job, a notice or a remote queue that you added reaches a computer on your network.
    NSAppleEventsUsageDescription: A job that you added controls this app.
  extraResources:
    - { from: resources/bin/lull, to: bin/lull }
    - { from: LICENSE, to: LICENSE }

win:
  target: [nsis, zip]
  executableName: lull-desktop
  icon: resources/icons/256x256.png
  extraFiles:
    - { from: resources/bin/lull.cmd, to: bin/lull.cmd }
    - { from: LICENSE, to: LICENSE.txt }
