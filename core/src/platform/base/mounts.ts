/**
 * The identity of the mount at exactly this folder, if it is one that can stop answering, such as a share or a
 * removable disk. It touches no mount. Another mount at the same folder has another identity.
 */
export type MountLookup = (folder: string) => string | undefined;
