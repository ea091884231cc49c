import { swc } from './test/setup/swc.js';

export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  // These need other programs; `npm run test:mongo`, `test:browser`, `test:postgres` and `test:brokers` run them.
  testPathIgnorePatterns: ['<rootDir>/test/(mongo|browser|postgres|brokers)/'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', swc] },
  moduleNameMapper: { '^hookwright$': '<rootDir>/src/index.ts' },
  globalSetup: '<rootDir>/test/setup/start.js',
  globalTeardown: '<rootDir>/test/setup/stop.js',
  testTimeout: 30_000,
  maxWorkers: 3,
};
