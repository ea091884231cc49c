export {
  findMasterKeyIn,
  keyPathIn,
  masterKeyIn,
  newMasterKey,
  promoteMasterKey,
  shortFingerprint,
  stageMasterKey,
} from './key-file.ts';
export { Vault } from './vault.ts';
