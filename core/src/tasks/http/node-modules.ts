// An import would read every export of these, which loads Node's fetch and its certificates at each start of an engine.
export const http = (): typeof import('node:http') => process.getBuiltinModule('node:http');
export const tls = (): typeof import('node:tls') => process.getBuiltinModule('node:tls');
