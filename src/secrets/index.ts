export { masterKeyIn } from './key-file.ts';
export { Vault } from './vault.ts';
